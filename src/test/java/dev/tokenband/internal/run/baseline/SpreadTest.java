package dev.tokenband.internal.run.baseline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Cell;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpreadTest {
  private static final Cell DECODE = new Cell(Metric.DECODE, 512, 1);
  private static final Cell TTFT = new Cell(Metric.TTFT_MS, 512, 1);

  /** The edges were worked out apart from this code, with t from a table: 3.4995 and 3.2498. */
  @Test
  void matchesKnownPredictionIntervals() {
    Spread eight = spread(DECODE, List.of(44.1, 45.3, 43.8, 46.0, 44.9, 45.5, 44.4, 45.1));
    Spread ten = spread(TTFT, List.of(310., 295., 330., 305., 320., 298., 315., 340., 301., 312.));

    assertThat(eight.band(Double.NaN).edges()).isEqualTo("42.2-47.74");
    assertThat(ten.band(Double.NaN).edges()).isEqualTo("267.7-364.3");
    assertThat(eight.slowdownAtEdge(eight.band(Double.NaN))).isCloseTo(0.0597, within(0.0003));
    assertThat(eight.slowdownCaught(eight.band(Double.NaN))).isCloseTo(0.0887, within(0.0003));
    assertThat(ten.slowdownAtEdge(ten.band(Double.NaN))).isCloseTo(0.1664, within(0.0004));
  }

  @Test
  void aToleranceLiesAroundTheMedian() {
    assertThat(spread(DECODE, List.of(10., 50., 51.)).band(0.1).edges()).isEqualTo("45-55");
  }

  @Test
  void equalStartsNeverCatchANegativeSlowdown() {
    for (double figure = 1; figure <= 200; figure++) {
      for (Cell cell : List.of(DECODE, TTFT)) {
        Spread equal = spread(cell, Collections.nCopies(8, figure));

        assertThat(equal.describe(equal.band(Double.NaN)))
            .endsWith("catch: 0.0% (95 times in 100 from 0.0%).");
      }
    }
  }

  @Test
  void evenANoisyBandCanFail() {
    assertThat(
            spread(DECODE, List.of(20., 90., 35., 70., 25., 80., 50., 60.)).band(Double.NaN).min())
        .isPositive();
  }

  @Test
  void keepsBothPromisesInSimulation() {
    Random random = new Random(7);
    int trials = 10_000;
    int inside = 0;
    int caught = 0;
    for (int trial = 0; trial < trials; trial++) {
      List<Double> starts =
          Stream.generate(() -> 100 + 3 * random.nextGaussian()).limit(Baselines.STARTS).toList();
      Spread spread = spread(DECODE, starts);
      Band band = spread.band(Double.NaN);
      double next = 100 + 3 * random.nextGaussian();
      inside += band.contains(next) ? 1 : 0;
      caught += next * (1 - spread.slowdownCaught(band)) < band.min() ? 1 : 0;
    }

    assertThat(inside).isBetween(9_860, 9_940);
    assertThat(caught).isBetween(9_430, 9_570);
  }

  @ParameterizedTest
  @CsvSource({
    "DECODE, 100, 110, false",
    "DECODE, 100, 160, true",
    "TTFT_MS, 100, 110, false",
    "TTFT_MS, 100, 160, true",
    "IDLE_CPU, 0.05, 0.05, false"
  })
  void knowsWhenItWouldMissAHalving(Metric metric, double low, double high, boolean misses) {
    Spread spread =
        spread(new Cell(metric, 512, 1), List.of(low, high, low, high, low, high, low, high));

    assertThat(spread.missesAHalving(spread.band(Double.NaN))).isEqualTo(misses);
  }

  private static Spread spread(Cell cell, List<Double> starts) {
    return new Spread(cell, starts, 0.99);
  }
}
