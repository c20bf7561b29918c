package dev.tokenband.internal.results.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Attainment;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.testing.ReceiptBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RateChartsTest {
  private static final Cell CAPACITY = new Cell(Metric.CAPACITY, 512, 0);

  /** A search that tried 2, 4, 8 and 6 requests a second, of which 4 held. */
  static ReceiptBuilder search() {
    ReceiptBuilder receipt =
        new ReceiptBuilder("capacity").series(Series.of(CAPACITY, List.of(4.0)));
    for (int[] tried : new int[][] {{2, 100}, {4, 98}, {8, 20}, {6, 70}}) {
      Cell cell = new Cell(Metric.GOODPUT, 512, 0, (double) tried[0]);
      receipt.series(
          Series.of(cell, List.of(tried[0] * tried[1] / 100.0))
              .with(new Attainment(100, tried[1], 0, 0, 0, 0, 100, null, null, null, null, null)));
      receipt.series(
          Series.summarized(
              cell.with(Metric.TTFT_MS),
              100,
              Map.of("50", 100.0 * tried[0], "95", 110.0 * tried[0])));
    }
    return receipt.verdict(
        Verdict.of(Outcome.PASS, "SLO at 512", "4 requests/s met TTFT 500 ms")
            .heldTo(new Verdict.SloFigures(CAPACITY, 500.0, null, null, 0.95)));
  }

  @Test
  void ratesAreInOrderWithTheLimitAndTheCapacityInTheirPlaces() {
    TestReceipt receipt = search().build();
    List<LineChart.Figure> figures = RateCharts.of(receipt.series(), receipt.verdicts());
    assertThat(figures)
        .map(figure -> figure.title().replace(" by arrivals a second", ""))
        .containsExactly("goodput", "requests on time", "TTFT");
    assertThat(figures.get(1).drawing().curves().get(0).points())
        .isEqualTo("25.0,0.0 50.0,2.0 75.0,30.0 100.0,80.0");
    // The axes run to 8 requests a second and to 1000 ms.
    assertThat(figures.get(2).drawing().rules())
        .contains(
            new SvgDrawing.Rule("mark", 50, 0, 50, 100, ""),
            new SvgDrawing.Rule("slo", 0, 50, 100, 50, ""));
    assertThat(SpeedCharts.of(receipt.series(), receipt.verdicts())).isEmpty();
  }

  @Test
  void aTrendFollowsTheCapacity() {
    assertThat(TrendFigure.of(Pages.findings(search()).tests()))
        .containsExactly(new TrendFigure(CAPACITY, 50.0, false));
  }
}
