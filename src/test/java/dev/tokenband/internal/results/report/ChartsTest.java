package dev.tokenband.internal.results.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChartsTest {
  @TempDir Path folder;

  private static List<LineChart.Figure> speeds(ReceiptBuilder builder) {
    TestReceipt receipt = builder.build();
    return SpeedCharts.of(receipt.series(), receipt.verdicts());
  }

  private static List<String> tips(SvgDrawing drawing) {
    return drawing.dots().stream().map(SvgDrawing.Dot::tip).toList();
  }

  @Test
  void speedByContextPlacesEachMedianOnTheAxis() {
    SvgDrawing decode = speeds(SampleReceipts.pass()).get(0).drawing();

    // The axis runs to 80, to hold the band's upper edge of 59.
    assertThat(decode.dots())
        .extracting(SvgDrawing.Dot::tip, SvgDrawing.Dot::y)
        .containsExactly(
            tuple("decode at 512: 51.30 tok/s", 35.88),
            tuple("decode at 4096: 44.20 tok/s", 44.75),
            tuple("decode at 32768: 27.40 tok/s", 65.75));
    assertThat(decode.boxes()).containsExactly(new SvgDrawing.Box("band", 47, 26.25, 6, 35, ""));
  }

  @Test
  void aWithheldContextIsAGapAndNotZero() {
    SvgDrawing decode =
        speeds(new ReceiptBuilder("gap").decode(512, 50.0).withheld(1024, "why").decode(2048, 40.0))
            .get(0)
            .drawing();

    assertThat(decode.dots()).hasSize(2);
    assertThat(decode.curves()).isEmpty();
  }

  @Test
  void concurrencyShowsThroughputAndTheTailOfLatency() {
    List<LineChart.Figure> figures = speeds(SampleReceipts.concurrency());

    assertThat(figures)
        .extracting(LineChart.Figure::title)
        .containsExactly(
            "aggregate decode by concurrency", "decode by concurrency", "TTFT by concurrency");
    assertThat(figures.get(2).keys())
        .extracting(LineChart.Key::name)
        .containsExactly("median", "p90");
    assertThat(tips(figures.get(2).drawing())).contains("TTFT at 512 with 8 streams: 1770.00 ms");
  }

  @Test
  void aSlowdownLiesLeftOfZero() {
    BarChart.Row decode =
        PairedChart.of(SampleReceipts.comparison().build().comparison()).rows().get(0);
    SvgDrawing.Rule zero = decode.drawing().rules().get(0);
    SvgDrawing.Rule interval = decode.drawing().rules().get(1);

    assertThat(decode.result()).isEqualTo("7.9% slower");
    assertThat(decode.note()).isEqualTo("6.1% slower to 9.7% slower");
    assertThat(List.of(interval.x1(), interval.x2(), zero.x1())).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void aLargeChangeStaysOnTheAxisThoughItsIntervalDoesNot() {
    Comparison.Change fourfold =
        new Comparison.Change(SampleReceipts.DECODE_4K, Outcome.PASS, -3, -900, -1, List.of());
    BarChart bars =
        PairedChart.of(
            new Comparison(
                "base", null, "interleaved", 0.05, 2, 4, 9, List.of(fourfold), null, List.of()));

    assertThat(bars.axis().texts())
        .contains(
            new SvgDrawing.Text("below", bars.rows().get(0).drawing().dots().get(0).x(), 0, "4×"));
  }

  @Test
  void aSweepShowsStagesControlsAndWhereItBecameVoid() {
    List<SweepRecord.Row> rows = SampleReceipts.sweep().build().sweep().rows();
    BarChart bars = SweepChart.of(new SweepRecord(Metric.DECODE, rows, null, null, null, null, 5));

    assertThat(bars.rows().subList(1, 6))
        .extracting(
            BarChart.Row::heading, BarChart.Row::name, BarChart.Row::result, BarChart.Row::status)
        .containsExactly(
            tuple("Stage 1", "-t 4", "27.50", "lost"),
            tuple("", "-t 8", "36.20", "won"),
            tuple("", "control: start", "30.80", "steady"),
            tuple("Stage 2", "--n-cpu-moe 30", "41.90", "void"),
            tuple("", "--n-cpu-moe 20", "–", "void"));
  }

  private static SweepRecord.Row candidate(int row, double speed, double divergence) {
    return new SweepRecord.Row(
        row,
        1,
        "candidate",
        "-x " + row,
        "",
        "tied",
        speed,
        List.of(),
        null,
        null,
        null,
        new SweepRecord.AnswerCost(divergence, divergence > 0.01));
  }

  @Test
  void aSweepPlotsSpeedAgainstDivergenceWhereThereIsAny() {
    List<SweepRecord.Row> rows =
        List.of(candidate(2, 30, 0), candidate(3, 35, 0.001), candidate(4, 40, 0.1));

    LineChart.Figure chart =
        SweepChart.againstDivergence(
                new SweepRecord(Metric.DECODE, rows, null, null, null, null, null))
            .orElseThrow();

    assertThat(chart.drawing().dots())
        .extracting(SvgDrawing.Dot::x)
        .containsExactly(4.0, 34.67, 96.0);
    assertThat(chart.drawing().curves()).isEmpty();
    assertThat(chart.keys())
        .extracting(LineChart.Key::name)
        .containsExactly("rounding only", "changes the answers");
    assertThat(
            SweepChart.againstDivergence(
                new SweepRecord(Metric.DECODE, rows.subList(0, 1), null, null, null, null, null)))
        .isEmpty();
  }

  @Test
  void telemetryMarksTheFirstTokenAndSurvivesHalfARow() throws IOException {
    Files.writeString(
        folder.resolve(TelemetryLog.FILE_NAME),
        """
        t_s,label,server_cpu_s,rss_mib,gpu_power_w
        0.000,"a, b",1.0,100,
        5.000,run,6.0,200,
        10.000,run,21.0,200,
        11.000,"ru""");
    // Prefill runs from 4 s to 6 s.
    List<Run> runs = new ReceiptBuilder("one").decode(3000, 50.0).build().runs();

    List<LineChart.Figure> figures =
        TelemetryCharts.of(TelemetryLog.beside(folder.resolve("receipt.json")), runs);

    assertThat(figures).extracting(LineChart.Figure::title).containsExactly("server CPU", "memory");
    SvgDrawing cpu = figures.get(0).drawing();
    assertThat(cpu.rules())
        .contains(new SvgDrawing.Rule("event", 60, 0, 60, 100, "first token of run 1"));
    // One core, then three, on an axis to four.
    assertThat(cpu.curves().get(0).points()).isEqualTo("0.0,75.0 50.0,75.0 50.0,25.0 100.0,25.0");
  }

  @Test
  void aTrendHasAChartForEachMachineWithItsBuildsMarked() {
    List<Trend> trends =
        Trend.all(
            Pages.findings(
                Pages.nightly(3, 9222, 25).machine("a"),
                Pages.nightly(1, 8646, 44).machine("a"),
                Pages.nightly(2, 8646, 45).machine("a"),
                Pages.nightly(1, 8646, 50).machine("b"),
                Pages.nightly(2, 8646, 51).machine("b"),
                SampleReceipts.pass()));

    assertThat(trends).hasSize(1);
    assertThat(trends.get(0).figures())
        .extracting(LineChart.Figure::title)
        .containsExactly("decode at 4096 on a", "decode at 4096 on b");
    SvgDrawing first = trends.get(0).figures().get(0).drawing();
    assertThat(tips(first))
        .map(tip -> tip.substring(0, 5))
        .containsExactly("44.00", "45.00", "25.00");
    assertThat(first.rules())
        .filteredOn(rule -> rule.style().equals("event"))
        .extracting(SvgDrawing.Rule::tip, SvgDrawing.Rule::x1)
        .containsExactlyInAnyOrder(tuple("b8646", 0.0), tuple("b9222", 66.67));
    assertThat(trends.get(0).machines().get(0).rows())
        .extracting(BarChart.Row::name, BarChart.Row::result)
        .containsExactly(tuple("a", "25.00"), tuple("b", "51.00"));
  }

  @Test
  void aVoidRunIsNoPointOfATrend() {
    ReceiptBuilder impossible =
        Pages.nightly(2, 8646, 900)
            .verdict(Verdict.of(Outcome.VOID, "decode", "above the ceiling"));

    Trend trend = Trend.all(Pages.findings(Pages.nightly(1, 8646, 44), impossible)).get(0);

    assertThat(trend.figures().get(0).drawing().dots()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1e-9, 0.3, 1, 5, 59, 127.8, 99999, -0.079, 1e12})
  void anAxisHoldsItsValueInAFewTicks(double value) {
    AxisScale scale =
        AxisScale.covering(DoubleStream.of(value, Double.NaN, Double.POSITIVE_INFINITY));

    assertThat(value).isBetween(scale.low(), scale.high());
    assertThat(scale.ticks()).hasSizeBetween(2, 7);
    assertThat(scale.ticks()).map(AxisScale::label).doesNotHaveDuplicates();
  }

  @Test
  void aPassShowsBothFiguresAndTheBoundThatDecided() {
    Comparison.Change change =
        new Comparison.Change(
            new Cell(Metric.TTFT_MS, 512, 1),
            Outcome.PASS,
            -0.406,
            -0.6,
            1.994,
            List.of(),
            59.4,
            100.0,
            95.0,
            0.2,
            -0.25,
            null,
            null,
            null,
            null,
            null);
    Comparison comparison =
        new Comparison(
            "base", null, "interleaved", 0.05, 4, 8, 9, List.of(change), null, List.of());
    assertThat(PairedChart.of(comparison).rows())
        .extracting(BarChart.Row::name, BarChart.Row::result, BarChart.Row::note)
        .containsExactly(
            tuple(
                "p95 TTFT at 512",
                "40.6% faster",
                "59.40 against 100.00 ms; at worst 25.0% faster; expected at least 20.0% faster"));
    assertThat(
            MarkdownSummary.of(Pages.findings(new ReceiptBuilder("gain").comparison(comparison))))
        .contains(
            "p95 TTFT at 512 ` | 59.40 against 100.00 ms | 40.6% faster | at worst 25.0% faster;")
        .doesNotContain("slower");
  }

  private static Series total(int context, int streams) {
    return Series.of(new Cell(Metric.AGGREGATE_DECODE, context, streams), List.of(40.0 * streams));
  }

  @Test
  void aSweepWithPromptsOfLikeLengthIsOneCurve() {
    List<Series> sweep =
        IntStream.range(0, 8).mapToObj(i -> total(251 - 50 * i / 7, 1 << i)).toList();
    assertThat(SpeedCharts.ofImported(sweep))
        .singleElement()
        .satisfies(
            chart -> {
              assertThat(chart.drawing().curves()).hasSize(1);
              assertThat(chart.drawing().dots()).hasSize(8);
            });
  }

  @Test
  void linesPastTheSixthGoOnInAnotherChart() {
    List<Series> grid =
        IntStream.range(0, 16).mapToObj(i -> total(200 + i / 2, 1 + i % 2)).toList();
    assertThat(SpeedCharts.ofImported(grid))
        .map(chart -> chart.drawing().curves().size())
        .containsExactly(6, 2);
  }
}
