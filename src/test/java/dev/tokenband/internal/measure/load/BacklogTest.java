package dev.tokenband.internal.measure.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.measure.metric.TimeWindow;
import org.junit.jupiter.api.Test;

class BacklogTest {
  /** Over a window of 9 s, the wait for the first token grows evenly to 1350 ms. */
  private static String overloadWith(int requests) {
    long window = 9_000_000_000L;
    Backlog backlog = new Backlog(new TimeWindow(0, window));
    for (int i = 0; i < requests; i++) {
      backlog.add(1 + i * (window / requests), 1350.0 * i / (requests - 1), false);
    }
    return backlog.overload();
  }

  @Test
  void aGrowingWaitIsOverloadOnlyWhereRequestsOverlap() {
    assertThat(overloadWith(6)).isNull();
    assertThat(overloadWith(60)).contains("grew from 0 to 1098 ms");
  }
}
