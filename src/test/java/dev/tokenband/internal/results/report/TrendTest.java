package dev.tokenband.internal.results.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Context;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.Work;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrendTest {
  private static Trend trend(List<ReceiptBuilder> runs) {
    return Trend.all(Pages.history(runs)).get(0);
  }

  private static List<ReceiptBuilder> nights(int count, IntFunction<ReceiptBuilder> night) {
    return IntStream.range(0, count).mapToObj(night).toList();
  }

  private static List<String> lines(Trend trend) {
    return trend.figures().get(0).keys().stream()
        .filter(key -> key.style().matches("c\\d"))
        .map(LineChart.Key::name)
        .toList();
  }

  @Test
  void aStepIsSaidWithItsDayBuildsAndCommand() {
    Trend trend = trend(Pages.twoMachines());
    assertThat(lines(trend)).containsExactly("gpu-b", "gpu-a");
    assertThat(trend.changes()).hasSize(1);
    TrendChange change = trend.changes().get(0);
    assertThat(change.sentence())
        .matches(
            "On 2026-04-10, decode at 4096 on gpu-a became [67]\\.\\d% slower: from 4[34]\\.\\d+ to 4[01]\\.\\d+ tok/s\\. The build went from b9039 to b9040\\.");
    assertThat(change.check().command())
        .isEqualTo(
            "java -jar tokenband-cli.jar check --binary 9040 --against 9039 --model /models/moe-30b-q4.gguf --args '-ngl 99 --n-cpu-moe 34' --context 4096 --tokens 128 --metrics decode");
    assertThat(MarkdownSummary.of(Pages.history(Pages.twoMachines())))
        .contains("1 test passed", change.sentence(), change.check().command());
  }

  @Test
  void aSmallDropFillsTheChartAndCarriesTheNewBuildsLabel() {
    SvgDrawing chart =
        trend(nights(100, night -> Pages.nightly(night, 9000 + night, night < 50 ? 44 : 40.92)))
            .figures()
            .get(0)
            .drawing();
    assertThat(chart.dots()).hasSize(100);
    assertThat(chart.dots().get(99).y() - chart.dots().get(0).y()).isGreaterThan(40);
    assertThat(chart.rules()).noneMatch(rule -> rule.style().equals("event"));
    assertThat(chart.texts())
        .filteredOn(text -> text.style().startsWith("above"))
        .containsExactly(new SvgDrawing.Text("above start", 50, 0, "b9050"));
  }

  @Test
  void aGainIsConfirmedTheOtherWayRound() {
    TrendChange gain =
        trend(nights(20, night -> Pages.nightly(night, 9000 + night, night < 10 ? 40 : 50)))
            .changes()
            .get(0);
    assertThat(gain.sentence()).contains("25.0% faster");
    assertThat(gain.check().command()).contains("--binary 9009 --against 9010");
  }

  @Test
  void rowsThatChangePlacesKeepTheirTrends() {
    List<ReceiptBuilder> runs = new ArrayList<>();
    for (int night = 0; night < 20; night++) {
      runs.add(Pages.nightly(night, 9222, 80).invocation(night < 10 ? 1 : 2, "small"));
      runs.add(Pages.nightly(night, 9222, 40).invocation(night < 10 ? 2 : 1, "large"));
    }

    assertThat(Trend.all(Pages.history(runs)))
        .hasSize(2)
        .allMatch(trend -> trend.extent().startsWith("20 runs") && !trend.changed());
  }

  @Test
  void aRowKeepsItsHistoryWhenTheOneBeforeItIsRemoved(@TempDir Path history, @TempDir Path output) {
    for (int night = 0; night < 3; night++) {
      for (int row = 1; row <= 2; row++) {
        ReceiptBuilder run = Pages.nightly(night, 9222, 44).invocation(row, "model" + row);
        History.keep(history, ReportedTest.of(output, run.build()));
      }
    }
    SampleReceipts.write(Pages.nightly(3, 9222, 44).invocation(1, "model2").build(), output);

    assertThat(Trend.all(ReportSources.ofBuild(output, Instant.EPOCH, history, Progress.SILENT)))
        .singleElement()
        .matches(trend -> trend.name().endsWith("model2") && trend.extent().startsWith("4 runs"));
  }

  @Test
  void runsThatNameNoValuesJoinTheRowThatFirstHadTheirPosition() {
    Trend trend =
        trend(
            nights(
                6,
                night ->
                    night < 3
                        ? Pages.nightly(night, 9222, 44).invocation(1)
                        : Pages.nightly(night, 9222, 44).invocation(night - 2, "small")));

    assertThat(trend.extent()).startsWith("6 runs");
  }

  @Test
  void noCommandIsOfferedThatWouldSendOtherWork() {
    Work embeddings = new Work("embeddings 4", 128);
    TrendChange change =
        trend(nights(20, n -> Pages.nightly(n, 9000 + n, n < 10 ? 50 : 40).work(embeddings)))
            .changes()
            .get(0);

    assertThat(change.check().command()).isEmpty();
    assertThat(change.check().note()).contains("cannot send this traffic");
  }

  @Test
  void aStepOnOneSetupPointsAtTheMachine() {
    TrendChange change =
        trend(nights(20, night -> Pages.nightly(night, 9222, night < 10 ? 50 : 40)))
            .changes()
            .get(0);
    assertThat(change.sentence()).endsWith("The build stayed b9222.");
    assertThat(change.check().command()).isEmpty();
    assertThat(change.check().note()).contains("look at the machine");
  }

  @Test
  void runnersThatNeverComeBackShareALineAndANameCoversEarlierRuns() {
    assertThat(
            trend(nights(9, night -> Pages.nightly(night, 9222, 44).host("runner" + night, null)))
                .extent())
        .startsWith("9 runs on 1 machine");
    assertThat(
            lines(
                trend(
                    nights(
                        8,
                        night ->
                            Pages.nightly(night, 9222, 44)
                                .host("h" + night % 2, night == 7 ? "rack" : null)))))
        .containsExactly("h0", "rack");
  }

  @Test
  void followsThePercentileThatWasJudged() {
    Cell cell = new Cell(Metric.TTFT_MS, 512, 8);
    Band band = new Band(Metric.TTFT_MS, 99, 0, 0, Double.NaN, Double.NaN, 2000, Double.NaN, true);
    Trend trend =
        trend(
            nights(
                20,
                night -> {
                  Series waits =
                      Series.summarized(
                          cell, 1000, Map.of("50", 100.0, "99", night < 10 ? 300.0 : 900.0));
                  return new ReceiptBuilder("tail")
                      .started(Instant.EPOCH.plus(Duration.ofDays(night)))
                      .serverBuild(9000 + night)
                      .series(waits)
                      .verdict(BandJudge.judge(band, waits));
                }));
    assertThat(trend.changes().get(0).sentence())
        .contains(
            "p99 TTFT at 512 with 8 streams became 3.0 times slower: from 300.00 to 900.00 ms");
    assertThat(trend.changes().get(0).check().command())
        .endsWith("--concurrency 8 --metrics ttft_ms --percentile 99");
  }

  @Test
  void followsAComparisonAsAShareOfItsReference() {
    Trend trend =
        trend(
            nights(
                20,
                night -> {
                  Comparison.Change change =
                      new Comparison.Change(
                          SampleReceipts.DECODE_4K,
                          Outcome.PASS,
                          night < 10 ? 0 : 0.04,
                          -0.1,
                          0.1,
                          List.of());
                  return new ReceiptBuilder("paired")
                      .started(Instant.EPOCH.plus(Duration.ofDays(night)))
                      .comparison(
                          new Comparison(
                              "base",
                              null,
                              "interleaved",
                              0.1,
                              4,
                              8,
                              9,
                              List.of(change),
                              null,
                              List.of()));
                }));
    assertThat(trend.changes().get(0).sentence())
        .contains("4.0% slower: from 100.00 to 96.00% of the reference");
  }

  @Test
  void aTestThatNoLongerRunsIsDatedAndNotCurrent(@TempDir Path folder) throws IOException {
    List<ReceiptBuilder> runs =
        new ArrayList<>(
            nights(
                60,
                night ->
                    night < 5
                        ? Pages.nightly(night, 9222, 20).method("oldName")
                        : Pages.nightly(night, 9222, 44)));
    runs.addAll(nights(2, month -> Pages.nightly(30 * month, 9222, 20).method("monthly")));
    runs.forEach(run -> History.keep(folder, ReportedTest.of(folder, run.build())));
    ReportContent content = ReportSources.named(List.of(folder), Progress.SILENT);
    assertThat(content.failures())
        .extracting(ReportedTest::name)
        .containsExactly("SpeedTest.monthly");
    assertThat(Pages.html(content, folder))
        .contains("oldName</b> REGRESSION, last run on 2026-03-05");
  }

  @LlamaServer(model = "synthetic:dense,width=64,layers=1", args = "-t 1")
  @Context(32)
  @Workload(tokens = 256, repeats = 1)
  static class Nightly {
    @Test
    void decode() {}
  }

  @Test
  @NeedsServer
  void eachRealRunIsOnePoint(@TempDir Path folder) throws IOException {
    Path page = folder.resolve("out").resolve(Publisher.PAGE);
    Gate gate =
        new Gate(Nightly.class, page.getParent())
            .set(Settings.HISTORY, folder.resolve("history"))
            .set(Settings.MACHINE, "gpu-a");
    Gate.Result first = gate.run("decode");
    assertThat(page).content(UTF_8).doesNotContain("<h2>Trends");
    assertThat(ReportSources.filesIn(folder.resolve("history")).get(0))
        .hasSameBinaryContentAs(first.folder().resolve("receipt.json"));
    gate.run("decode");
    assertThat(page).content(UTF_8).contains("2 runs on 1 machine", "decode at 32 on gpu-a");
  }

  @Test
  void aStepAfterMissingNightsLiesBetweenTwoAndWhatIsWorseComesFirst() {
    List<TrendChange> changes = Trend.changes(Trend.all(Pages.troubledHistory()));

    assertThat(changes).hasSize(5);
    assertThat(changes.get(0).sentence())
        .startsWith("Between 2026-03-10 and 2026-03-14, ")
        .contains("slower");
    assertThat(changes.get(1).sentence()).startsWith("On 2026-").contains("faster");
  }
}
