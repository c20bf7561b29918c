package dev.tokenband.internal.core.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BandJudgeTest {
  private static final Band DECODE = new Band(Metric.DECODE, 50, 0, 0, 15, 31, 59, 127.8, true);
  private static final Band TTFT = new Band(Metric.TTFT_MS, 50, 0, 0, 15, 31, 59, 127.8, true);

  private static Series series(Metric metric, Double... samples) {
    return Series.of(new Cell(metric, 4096, 1), List.of(samples));
  }

  @ParameterizedTest
  @CsvSource({
    "14.99, REGRESSION, VOID",
    "15, REGRESSION, OUTSIDE_BAND",
    "30.99, REGRESSION, OUTSIDE_BAND",
    "31, PASS, PASS",
    "59, PASS, PASS",
    "59.01, OUTSIDE_BAND, REGRESSION",
    "127.8, OUTSIDE_BAND, REGRESSION",
    "127.81, VOID, REGRESSION"
  })
  void zonesMirrorWhereLowerIsBetter(double value, Outcome rate, Outcome latency) {
    assertThat(BandJudge.judge(DECODE, series(Metric.DECODE, value)).outcome()).isEqualTo(rate);
    assertThat(BandJudge.judge(TTFT, series(Metric.TTFT_MS, value)).outcome()).isEqualTo(latency);
  }

  @Test
  void aRegressionStandsAloneInOneLine() {
    assertThat(BandJudge.judge(DECODE, series(Metric.DECODE, 24.6, 23.9, 24.1)).message())
        .isEqualTo(
            "REGRESSION decode at 4096: 24.10 tok/s, expected 31-59 (22% below; median of 23.90, 24.10, 24.60)");
  }

  @Test
  void aDerivedCeilingVoidsEvenInsideTheBand() {
    assertThat(BandJudge.judge(DECODE, series(Metric.DECODE, 40.0).withCeiling(39.0)).outcome())
        .isEqualTo(Outcome.VOID);
    assertThat(BandJudge.judge(DECODE, series(Metric.DECODE, 40.0).withCeiling(80.0)).message())
        .contains("50% of the bandwidth ceiling");
  }

  @Test
  void whatIsWithheldOrMissingIsVoid() {
    assertThat(
            BandJudge.judge(DECODE, Series.withheld(new Cell(Metric.DECODE, 4096, 1), "why"))
                .message())
        .isEqualTo("VOID decode at 4096: why");
    assertThat(BandJudge.judge(DECODE, series(Metric.DECODE, Double.NaN)).outcome())
        .isEqualTo(Outcome.VOID);
    assertThat(BandJudge.judge(DECODE, List.of(series(Metric.PREFILL, 40.0))))
        .extracting(Verdict::outcome)
        .containsExactly(Outcome.VOID);
  }

  @ParameterizedTest
  @CsvSource({
    "31, 59, false",
    "30, 31, true",
    "59, 60, true",
    "20, 70, true",
    "20, 30, false",
    "60, 70, false"
  })
  void runsStraddleWhenAnEdgeDividesThem(double low, double high, boolean straddles) {
    assertThat(BandJudge.straddles(DECODE, series(Metric.DECODE, low, high))).isEqualTo(straddles);
  }

  @Test
  void aToleranceHoldsOneFileAgainstAnother() {
    List<Series> now = List.of(series(Metric.DECODE, 95.0));
    List<Series> before = List.of(series(Metric.DECODE, 100.0));

    assertThat(Misses.worst(ToleranceJudge.noSlower(now, before, 0.1))).isEqualTo(Outcome.PASS);
    assertThat(Misses.worst(ToleranceJudge.noSlower(now, before, 0.02)))
        .isEqualTo(Outcome.REGRESSION);
    assertThat(Misses.worst(ToleranceJudge.noSlower(now, List.of(), 0.1))).isEqualTo(Outcome.VOID);
  }

  @ParameterizedTest
  @CsvSource({
    "DECODE, 31, NaN, 127.8, PASS", "DECODE, 31, NaN, 128, VOID", "DECODE, NaN, 59, 14, REGRESSION",
    "TTFT_MS, NaN, 59, 15, PASS", "TTFT_MS, NaN, 59, 14, VOID", "TTFT_MS, 31, NaN, 128, REGRESSION"
  })
  void floorAndCeilingHoldOnTheOpenSideOfABand(
      Metric metric, double min, double max, double value, Outcome outcome) {
    Band open = new Band(metric, 50, 0, 0, 15, min, max, 127.8, true);

    assertThat(BandJudge.judge(open, series(metric, value)).outcome()).isEqualTo(outcome);
  }
}
