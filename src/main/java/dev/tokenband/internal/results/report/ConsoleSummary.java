package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.judge.BuildJudge;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The short plain table that each test prints, and that lands in its Surefire entry. */
public final class ConsoleSummary {
  private static final String INDENT = "  ";
  private static final Set<Metric> ALWAYS_SHOWN =
      EnumSet.of(Metric.DECODE, Metric.PREFILL, Metric.TTFT_MS);

  /** A warning about the build would stand under every test, so each JVM prints it once. */
  private static final Set<String> SAID_OF_BUILDS = ConcurrentHashMap.newKeySet();

  private ConsoleSummary() {}

  public static String of(TestReceipt receipt, Path file) {
    String test = ReportedTest.withoutPackage(receipt.test());
    Outcome outcome = requireNonNullElse(receipt.outcome(), Outcome.ERROR);
    String invocation = receipt.invocation().isEmpty() ? "" : " [" + receipt.invocation() + "]";
    String row = receipt.displayName() == null ? invocation : " " + receipt.displayName();
    String head = "Tokenband " + TextTable.oneLine(test + row) + ": " + outcome.label() + "\n";
    return (head + figures(receipt) + facts(receipt, file)).stripTrailing();
  }

  private static String figures(TestReceipt receipt) {
    if (receipt.series().isEmpty()) {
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
    for (Series series : receipt.series()) {
      Cell cell = series.cell();
      List<Verdict> verdicts =
          receipt.verdicts().stream()
              .filter(verdict -> verdict.band() != null && verdict.band().cell().equals(cell))
              .toList();
      verdicts.forEach(
          verdict ->
              addRow(
                  table, series, band(requireNonNull(verdict.band())), verdict.outcome().label()));
      boolean shown =
          ALWAYS_SHOWN.contains(cell.metric())
              || (cell.metric() == Metric.AGGREGATE_DECODE && cell.concurrency() > 1);
      if (verdicts.isEmpty() && shown) {
        addRow(table, series, "-", "-");
      }
    }
    return table.render(INDENT);
  }

  private static void addRow(TextTable table, Series series, String band, String verdict) {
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
    table.row(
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

  private static boolean isJudged(Cell cell, TestReceipt receipt) {
    return receipt.verdicts().stream()
        .anyMatch(
            verdict ->
                (verdict.band() != null && verdict.band().cell().equals(cell))
                    || (verdict.slo() != null && verdict.slo().cell().equals(cell)));
  }

  private static String facts(TestReceipt receipt, Path file) {
    TextTable table = new TextTable();
    Setup setup = receipt.setup();
    if (setup != null) {
      ServerFacts facts = setup.facts();
      if (setup.image() != null) {
        table.row("image", setup.image().describe());
      } else if (setup.build() != null) {
        table.row("server", setup.build().binary() + " (" + setup.build().origin() + ")");
      }
      AddedFlags.of(setup).ifPresent(flags -> table.row("added flags", flags));
      table.row("model", setup.model().name());
      table.row("build arch", buildArch(facts));
      table.row("draft head", draftHead(setup));
      table.row("placement", requireNonNullElse(receipt.placement(), "unknown"));
      table.row(
          "fences",
          receipt.fencesHeld().isEmpty() ? "none" : String.join(", ", receipt.fencesHeld()));
    }
    if (!receipt.runs().isEmpty()) {
      table.row("identity", receipt.identity());
    }
    receipt.verdicts().stream()
        .filter(verdict -> verdict.subject().startsWith("SLO"))
        .forEach(verdict -> table.row("objective", verdict.firstLine()));
    if (receipt.comparison() != null) {
      Set<String> compared =
          receipt.comparison().changes().stream().map(Comparison.Change::subject).collect(toSet());
      receipt.verdicts().stream()
          .filter(verdict -> verdict.band() == null && compared.contains(verdict.subject()))
          .forEach(verdict -> table.row("comparison", verdict.firstLine()));
    }
    if (receipt.answers() != null) {
      table.row(AnswerJudge.SUBJECT, new AnswerJudge(receipt.answers()).summary());
    }
    receipt.series().stream()
        .filter(series -> isJudged(series.cell(), receipt))
        .flatMap(series -> Stream.ofNullable(series.caveat()))
        .distinct()
        .forEach(caveat -> table.row("note", caveat));
    Stream.concat(
            receipt.verdicts().stream().map(Verdict::warning).filter(Objects::nonNull),
            receipt.warnings().stream())
        .distinct()
        .filter(warning -> !isAboutTheBuild(warning, receipt) || SAID_OF_BUILDS.add(warning))
        .forEach(warning -> table.row("warning", warning));
    return table.row("receipt", UserPaths.shown(file)).render(INDENT);
  }

  private static boolean isAboutTheBuild(String warning, TestReceipt receipt) {
    return receipt.setup() != null
        && BuildJudge.unusedCpuFeatures(receipt.setup().facts(), receipt.machine())
            .filter(warning::equals)
            .isPresent();
  }

  private static String draftHead(Setup setup) {
    ServerFacts facts = setup.facts();
    Boolean speculates = setup.speculates();
    if (facts.draftState().equals("unknown") && speculates != null) {
      return (speculates ? "loaded" : "none") + " (by /slots)";
    }
    return facts.draftState() + (facts.draftType() == null ? "" : " (" + facts.draftType() + ")");
  }

  private static String buildArch(ServerFacts facts) {
    List<Integer> archs = requireNonNullElse(facts.cudaArchs(), List.of());
    List<String> features = requireNonNullElse(facts.cpuFeatures(), List.of());
    String cuda =
        archs.isEmpty() ? "" : "CUDA " + archs.stream().map(String::valueOf).collect(joining(","));
    String cpu = features.isEmpty() ? "" : "CPU " + String.join(" ", features);
    String known = Stream.of(cuda, cpu).filter(part -> !part.isEmpty()).collect(joining("; "));
    return known.isEmpty() ? "unknown" : known;
  }
}
