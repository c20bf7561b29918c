package dev.tokenband.internal.measure.metric;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DistributionTest {
  private static final List<Double> PERCENTILES = List.of(50.0, 99.0);

  private static Distribution from(int first, int last) {
    Distribution values = Distribution.summarized();
    IntStream.rangeClosed(first, last).forEach(values::add);
    return values;
  }

  @Test
  void aPercentileNeedsEnoughValues() {
    assertThat(from(1, 499).percentiles(PERCENTILES)).containsOnlyKeys("50");
    assertThat(from(1, 500).percentiles(PERCENTILES).get("99"))
        .isCloseTo(495, withinPercentage(0.1));
  }

  @Test
  void poolingKeepsCountMeanAndPercentilesOfShortAndLongParts() {
    Distribution all =
        Distribution.pooled(List.of(from(1, 100), from(101, 9000), from(9001, 10_000)));

    assertThat(all.count()).isEqualTo(10_000);
    assertThat(all.mean()).isEqualTo(5000.5);
    assertThat(all.percentile(99)).isCloseTo(9900, withinPercentage(0.1));
  }
}
