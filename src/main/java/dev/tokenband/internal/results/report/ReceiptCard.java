package dev.tokenband.internal.results.report;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One test on the page: a line that says how it ended, and the evidence behind it.
 *
 * @param where the machine and time, where the page needs them to tell tests apart
 * @param trend the id of its trend, or empty
 */
record ReceiptCard(
    String id,
    ReportedTest test,
    String where,
    @Nullable SvgDrawing gauge,
    List<Finding> findings,
    List<BarChart> bars,
    List<LineChart.Figure> figures,
    List<LineChart.Figure> telemetry,
    List<FigureTable> tables,
    List<SetupDetail> proof,
    List<SetupDetail> setup,
    List<String> warnings,
    String trend) {

  /** A verdict or an error: its first line, the lines below it, and its band. */
  record Finding(
      DisplayStatus status,
      String line,
      String detail,
      String warning,
      @Nullable SvgDrawing gauge) {}

  static ReceiptCard of(
      String id, ReportedTest test, String where, String trend, List<String> sharedWarnings) {
    TestReceipt receipt = test.receipt();
    List<BarChart> bars = new ArrayList<>(SloChart.of(receipt.series(), receipt.verdicts()));
    if (receipt.comparison() != null && !receipt.comparison().changes().isEmpty()) {
      bars.add(PairedChart.of(receipt.comparison()));
    }
    if (receipt.sweep() != null) {
      bars.add(SweepChart.of(receipt.sweep()));
    }
    ServerFacts facts = receipt.setup() == null ? ServerFacts.UNKNOWN : receipt.setup().facts();
    List<String> warnings = new ArrayList<>(receipt.warnings());
    warnings.removeAll(sharedWarnings);
    if (receipt.answers() != null
        && test.verdicts().stream()
            .noneMatch(verdict -> verdict.subject().equals(AnswerJudge.SUBJECT))) {
      warnings.add("The answers were " + new AnswerJudge(receipt.answers()).summary() + ".");
    }
    return new ReceiptCard(
        id,
        test,
        where,
        smallGauge(test),
        findings(test, warnings),
        bars,
        Stream.of(
                Optional.ofNullable(receipt.sweep()).flatMap(SweepChart::againstDivergence).stream()
                    .toList(),
                Optional.ofNullable(receipt.cause()).flatMap(BuildChart::of).stream().toList(),
                Stream.ofNullable(receipt.comparison())
                    .map(SideCharts::of)
                    .flatMap(List::stream)
                    .toList(),
                RateCharts.of(receipt.series(), receipt.verdicts()),
                TurnCharts.of(receipt.runs()),
                SpeedCharts.of(receipt.series(), receipt.verdicts()))
            .flatMap(List::stream)
            .toList(),
        TelemetryCharts.of(TelemetryLog.beside(test.file()), receipt.runs()),
        Stream.of(FigureTable.ofLoads(receipt.loads()), FigureTable.ofRuns(receipt.runs()))
            .filter(t -> !t.rows().isEmpty())
            .toList(),
        SetupDetail.proof(facts),
        SetupDetail.setup(test),
        warnings,
        trend);
  }

  /** What differed from the reference, unless a verdict's message lists it already. */
  List<String> differences() {
    Comparison comparison = test.receipt().comparison();
    return comparison == null
        ? List.of()
        : comparison.differences().stream()
            .filter(line -> findings.stream().noneMatch(finding -> finding.detail().contains(line)))
            .toList();
  }

  boolean warned() {
    return !warnings.isEmpty()
        || findings.stream().anyMatch(finding -> !finding.warning().isEmpty());
  }

  /** Adds to {@code warnings} those of the verdicts that get no finding. */
  private static List<Finding> findings(ReportedTest test, List<String> warnings) {
    List<Finding> findings = new ArrayList<>();
    Set<String> warned = new HashSet<>();
    for (Verdict verdict : test.verdicts()) {
      if (verdict.passed() && test.isCompared(verdict) && test.changes().size() > 1) {
        // The chart of changes has its figures.
        Stream.ofNullable(verdict.warning()).filter(warned::add).forEach(warnings::add);
        continue;
      }
      Verdict.BandFigures band = verdict.band();
      SvgDrawing gauge = null;
      if (band != null && band.value() != null) {
        List<Double> runs = runs(test, band.cell());
        gauge = BandGauge.of(band, runs).large(band.value(), runs, band.cell().metric());
      }
      String warning =
          verdict.warning() != null && warned.add(verdict.warning()) ? verdict.warning() : "";
      findings.add(finding(DisplayStatus.of(verdict.outcome()), verdict.message(), warning, gauge));
    }
    List<String> said = test.verdicts().stream().map(Verdict::message).toList();
    for (String problem : test.problems()) {
      if (said.contains(problem)) {
        continue;
      }
      if (test.judged()) {
        findings.add(finding(DisplayStatus.FAILED, problem, "", null));
      } else {
        findings.add(0, finding(test.status(), problem, "", null));
      }
    }
    findings.sort(Comparator.comparing(finding -> finding.status() == DisplayStatus.PASS));
    return findings;
  }

  private static Finding finding(
      DisplayStatus status, String message, String warning, @Nullable SvgDrawing gauge) {
    String detail = message.lines().skip(1).collect(joining("\n")).stripTrailing().stripIndent();
    return new Finding(
        status, status.besideBadge(message), FigureText.shortened(detail, 20_000), warning, gauge);
  }

  /** Only the band behind the test's outcome: a green needle beside a red test would mislead. */
  private static @Nullable SvgDrawing smallGauge(ReportedTest test) {
    return test.verdicts().stream()
        .filter(verdict -> verdict.outcome() == test.receipt().outcome())
        .flatMap(verdict -> Stream.ofNullable(verdict.band()))
        .filter(band -> band.value() != null)
        .findFirst()
        .map(band -> BandGauge.of(band, List.of()).small(band.value()))
        .orElse(null);
  }

  private static List<Double> runs(ReportedTest test, Cell cell) {
    return test.receipt().series().stream()
        .filter(series -> series.cell().equals(cell))
        .flatMap(series -> series.samples().stream())
        .toList();
  }
}
