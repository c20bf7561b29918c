package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.judge.BuildJudge;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** What each test prints as it ends, and what lands in its Surefire entry. */
public final class ConsoleSummary {
  private static final String INDENT = "  ";
  private static final int MOST_BRIEF_ROWS = 4;
  private static final Set<Metric> ALWAYS_SHOWN =
      EnumSet.of(Metric.DECODE, Metric.PREFILL, Metric.TTFT_MS);

  /** A warning about the build would stand under every test, so each JVM prints it once. */
  private static final Set<String> SAID_OF_BUILDS = ConcurrentHashMap.newKeySet();

  private final TestReceipt receipt;
  private final boolean verbose;

  private ConsoleSummary(TestReceipt receipt, boolean verbose) {
    this.receipt = receipt;
    this.verbose = verbose;
  }

  /** All that comes before the verdict's line. */
  public static String of(TestReceipt receipt, Path file, boolean verbose) {
    ConsoleSummary summary = new ConsoleSummary(receipt, verbose);
    return (summary.figures() + summary.facts(file)).stripTrailing();
  }

  public static String verdict(TestReceipt receipt) {
    String invocation = receipt.invocation().isEmpty() ? "" : " [" + receipt.invocation() + "]";
    String row = receipt.displayName() == null ? invocation : " " + receipt.displayName();
    return "Tokenband "
        + TextTable.oneLine(ReportedTest.withoutPackage(receipt.test()) + row)
        + ": "
        + requireNonNullElse(receipt.outcome(), Outcome.ERROR).label();
  }

  private String figures() {
    boolean onlyJudged =
        !verbose
            && (receipt.comparison() != null
                || receipt.verdicts().stream()
                    .anyMatch(verdict -> verdict.band() != null || verdict.slo() != null));
    List<List<String>> rows = new ArrayList<>();
    for (Series series : receipt.series()) {
      Cell cell = series.cell();
      List<Verdict> verdicts =
          receipt.verdicts().stream()
              .filter(verdict -> verdict.band() != null && verdict.band().cell().equals(cell))
              .toList();
      verdicts.stream()
          .filter(this::isNews)
          .forEach(
              verdict ->
                  rows.add(
                      row(
                          series,
                          band(requireNonNull(verdict.band())),
                          verdict.outcome().label())));
      boolean shown =
          ALWAYS_SHOWN.contains(cell.metric())
              || (cell.metric() == Metric.AGGREGATE_DECODE && cell.concurrency() > 1);
      boolean judgedElsewhere =
          receipt.verdicts().stream()
              .anyMatch(
                  verdict ->
                      verdict.passed()
                          && isNews(verdict)
                          && verdict.band() != null
                          && verdict.band().cell().metric() == cell.metric());
      if (verdicts.isEmpty() && shown && (!onlyJudged || judgedElsewhere)) {
        rows.add(row(series, "-", "-"));
      }
    }
    if (rows.isEmpty()) {
      return "";
    }
    boolean arrivals = receipt.series().stream().anyMatch(series -> series.cell().rate() != null);
    TextTable table =
        new TextTable()
            .row(
                "metric",
                "context",
                arrivals ? "requests/s" : "streams",
                "runs",
                "median",
                "band",
                "verdict");
    return table.rows(abridged(rows)).render(INDENT);
  }

  /** Beside a failure, what passed explains nothing. */
  private boolean isNews(Verdict verdict) {
    return verbose || !verdict.passed() || receipt.verdicts().stream().allMatch(Verdict::passed);
  }

  private List<List<String>> abridged(List<List<String>> rows) {
    return verbose || rows.size() <= MOST_BRIEF_ROWS
        ? rows
        : Stream.concat(
                rows.stream().limit(MOST_BRIEF_ROWS - 1),
                Stream.of(List.of("and " + (rows.size() - MOST_BRIEF_ROWS + 1) + " more")))
            .toList();
  }

  private static List<String> row(Series series, String band, String verdict) {
    Cell cell = series.cell();
    OptionalDouble median = series.median();
    String figure =
        median.isEmpty()
            ? "withheld"
            : Numbers.fixed(median.getAsDouble(), 2) + " " + cell.metric().unit();
    if (median.isPresent() && series.ceiling() != null) {
      figure +=
          " (" + Numbers.percent(median.getAsDouble() / series.ceiling(), 0) + " of the ceiling)";
    }
    return List.of(
        cell.metric().label() + cell.partNote(),
        String.valueOf(cell.context()),
        cell.rate() == null ? String.valueOf(cell.concurrency()) : Numbers.plain(cell.rate()),
        String.valueOf(series.count()),
        figure,
        band,
        verdict);
  }

  private static String band(Verdict.BandFigures band) {
    String edges =
        Band.edges(
            requireNonNullElse(band.min(), Double.NaN), requireNonNullElse(band.max(), Double.NaN));
    return band.percentile() == 50 ? edges : "p" + Numbers.plain(band.percentile()) + " " + edges;
  }

  private String facts(Path file) {
    TextTable table =
        new TextTable()
            .rows(verbose ? ServerRows.all(receipt) : ServerRows.brief(receipt))
            .rows(abridged(statements()));
    if (receipt.answers() != null) {
      table.row(AnswerJudge.SUBJECT, new AnswerJudge(receipt.answers()).summary());
    }
    receipt.series().stream()
        .filter(series -> isJudged(series.cell()))
        .flatMap(series -> Stream.ofNullable(series.caveat()))
        .distinct()
        .forEach(caveat -> table.row("note", caveat));
    Stream.concat(
            receipt.verdicts().stream().map(Verdict::warning).filter(Objects::nonNull),
            receipt.warnings().stream())
        .distinct()
        .filter(warning -> !isAboutTheBuild(warning) || SAID_OF_BUILDS.add(warning))
        .forEach(warning -> table.row("warning", warning));
    return table.row("receipt", UserPaths.shown(file)).render(INDENT);
  }

  /** What was shown without a band. A miss has a message of its own. */
  private List<List<String>> statements() {
    Set<String> compared =
        Stream.ofNullable(receipt.comparison())
            .flatMap(comparison -> comparison.changes().stream())
            .map(Comparison.Change::subject)
            .collect(toSet());
    List<List<String>> rows = new ArrayList<>();
    for (Verdict verdict : receipt.verdicts()) {
      if (verdict.band() != null || !(verbose || (verdict.passed() && isNews(verdict)))) {
        continue;
      }
      if (verdict.subject().startsWith("SLO")) {
        rows.add(List.of("objective", verdict.firstLine()));
      } else if (compared.contains(verdict.subject())) {
        rows.add(List.of("comparison", verdict.firstLine()));
      }
    }
    return rows;
  }

  private boolean isJudged(Cell cell) {
    return receipt.verdicts().stream()
        .anyMatch(
            verdict ->
                (verdict.band() != null && verdict.band().cell().equals(cell))
                    || (verdict.slo() != null && verdict.slo().cell().equals(cell)));
  }

  private boolean isAboutTheBuild(String warning) {
    return receipt.setup() != null
        && BuildJudge.unusedCpuFeatures(receipt.setup().facts(), receipt.machine())
            .filter(warning::equals)
            .isPresent();
  }
}
