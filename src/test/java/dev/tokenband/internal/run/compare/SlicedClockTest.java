package dev.tokenband.internal.run.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SlicedClockTest {
  @Test
  void itRunsInsideItsSlicesAndStandsStillBetweenThem() {
    SlicedClock clock = new SlicedClock();
    clock.start(() -> 100);
    clock.stop(130);
    clock.start(() -> 200);
    clock.stop(220);
    clock.start(() -> 300);

    assertThat(LongStream.of(50, 110, 130, 199, 205, 250, 340).map(clock::at))
        .containsExactly(0L, 10L, 30L, 30L, 35L, 50L, 90L);
  }
}
