package dev.tokenband.internal.measure.metric;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MissRunsTest {
  private static double worth(double inFlight, IntToDoubleFunction strain) {
    MissRuns runs = new MissRuns();
    IntStream.range(0, 200).mapToDouble(strain).forEach(each -> runs.add(each, inFlight / 200));
    return runs.independentRequests();
  }

  @Test
  void aMachineThatDriftsWellInsideTheLimitCostsNoRequests() {
    assertThat(worth(8, request -> 0.5 + 0.1 * request / 200)).isEqualTo(200);
  }

  @Test
  void aQueueThatBuildsUpIsWorthFewEvenBeforeItsFirstMiss() {
    assertThat(worth(8, request -> 0.2 * request / 200)).isLessThan(10);
    assertThat(worth(0.1, request -> 0.2 * request / 200))
        .as("on a server that is mostly idle")
        .isEqualTo(200);
  }
}
