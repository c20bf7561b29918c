package dev.tokenband.internal.measure.metric;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MissRunsTest {
  private static double worth(IntToDoubleFunction strain) {
    MissRuns runs = new MissRuns();
    IntStream.range(0, 200).mapToDouble(strain).forEach(runs::add);
    return runs.independentRequests();
  }

  @Test
  void aMachineThatDriftsWellInsideTheLimitCostsNoRequests() {
    assertThat(worth(request -> 0.5 + 0.1 * request / 200)).isEqualTo(200);
  }

  @Test
  void aQueueThatBuildsUpIsWorthFewEvenBeforeItsFirstMiss() {
    assertThat(worth(request -> 0.2 * request / 200)).isLessThan(10);
  }
}
