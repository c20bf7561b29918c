package dev.tokenband.internal.results.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Verdict;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BandGaugeTest {
  private static BandGauge gauge(
      Metric metric, Double floor, Double min, Double max, Double ceiling) {
    Cell cell = new Cell(metric, 4096, 1);
    return BandGauge.of(
        new Verdict.BandFigures(cell, 50, 200.0, floor, min, max, ceiling), List.of());
  }

  @ParameterizedTest
  @CsvSource({
    "14.9, under floor, void",
    "15, regression, outside",
    "30.9, regression, outside",
    "31, band, band",
    "59, band, band",
    "59.1, outside, regression",
    "127.8, outside, regression",
    "127.9, void, over ceiling"
  })
  void theZonesAreThoseOfTheOutcomes(double value, String ofSpeed, String ofLatency) {
    assertThat(gauge(Metric.DECODE, 15.0, 31.0, 59.0, 127.8).zoneOf(value).name())
        .isEqualTo(ofSpeed);
    assertThat(gauge(Metric.TTFT_MS, 15.0, 31.0, 59.0, 127.8).zoneOf(value).name())
        .isEqualTo(ofLatency);
  }

  @Test
  void aMissingEdgeLeavesItsZoneOut() {
    assertThat(gauge(Metric.DECODE, null, 150.0, null, null).small(null).boxes())
        .extracting(SvgDrawing.Box::tip)
        .containsExactly("regression", "band");
  }

  @Test
  void aDerivedCeilingCutsIntoTheBand() {
    assertThat(gauge(Metric.DECODE, null, 31.0, 59.0, 40.0).zoneOf(41).name()).isEqualTo("void");
  }

  @Test
  void aNarrowBandFarBelowItsCeilingKeepsItsWidth() {
    BandGauge gauge = gauge(Metric.DECODE, 1.0, 31.0, 31.5, 1e6);

    assertThat(gauge.at(31.5) - gauge.at(31)).isGreaterThan(20);
  }

  @Test
  void aLargerValueIsNeverFurtherLeft() {
    BandGauge gauge = gauge(Metric.DECODE, 31.0, 31.0, 31.0, 127.8);

    assertThat(IntStream.range(0, 400).mapToObj(gauge::at).toList())
        .isSorted()
        .allMatch(x -> x >= 0 && x <= 100.001);
  }
}
