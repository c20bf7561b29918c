package dev.tokenband.internal.core.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Comparator;
import java.util.stream.DoubleStream;
import org.apache.commons.statistics.distribution.TDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownAnswersTest {
  /** Student's sleep data, as R's t.test prints it: paired, and with var.equal. */
  @Test
  void meanAndStandardErrorGiveStudentsInterval() {
    double[] first = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
    double[] second = {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
    Contrast contrast = Contrast.of(1.58, second, first);
    RiskSpending student =
        (count, freedom) -> TDistribution.of(freedom).inverseCumulativeProbability(0.975);

    assertThat(1.58 - contrast.radius(student, false)).isCloseTo(0.7001142, within(5e-8));
    assertThat(1.58 + contrast.radius(student, false)).isCloseTo(2.4598858, within(5e-8));
    assertThat(1.58 + contrast.radius(student, true)).isCloseTo(3.363874, within(5e-7));
  }

  /**
   * The t values and anytime-valid p-values in the README of Michael Lindon's R package avlm: 100
   * observations, 8 coefficients, and the precision that makes the 95% interval narrowest.
   */
  @ParameterizedTest
  @CsvSource({"5.776, 9.77e-06", "8.190, 8.07e-10", "9.527, 3.98e-12", "10.769, 3.19e-14"})
  void criticalValuesMatchTheAuthorsOwnPackage(double t, double p) {
    double precision =
        DoubleStream.iterate(1, g -> g < 100, g -> g + 0.01)
            .boxed()
            .min(Comparator.comparing(g -> ConfidenceSequence.criticalValue(100, 92, g, 0.05)))
            .orElseThrow();

    assertThat(ConfidenceSequence.criticalValue(100, 92, precision, p)).isCloseTo(t, within(1e-3));
  }
}
