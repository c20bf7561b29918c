package dev.tokenband.internal.run.baseline;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.BaselinePlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.results.read.BaselineFile;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.UserPaths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bands that an ordinary run is held against, and the set-up that they came from. */
public final class Baseline {
  private static final SetupDifferences.Side UNKNOWN = new SetupDifferences.Side(null, null, null);

  private final BaselinePlan plan;
  private final Map<Cell, Spread> spreads = new LinkedHashMap<>();
  private final Map<Cell, String> withheld = new HashMap<>();
  private final SetupDifferences.Side before;
  private final String origin;
  private final String remedy;
  private @Nullable Verdict missing;

  /** Whether it is a check-up's from 0.2.0, which measured less than today's does. */
  private boolean partial;

  private Baseline(BaselinePlan plan, SetupDifferences.Side before, String origin, String remedy) {
    this.plan = plan;
    this.before = before;
    this.origin = TextTable.oneLine(origin);
    this.remedy = remedy;
  }

  static Baseline recorded(
      BaselinePlan plan, BaselineKey key, List<BaselineFile.Entry> entries, String recordCommand) {
    String file = UserPaths.shown(plan.file());
    String remedy = "Record one with: " + recordCommand;
    for (BaselineFile.Entry entry : entries) {
      if (BaselineKey.of(entry).equals(key)) {
        Baseline baseline =
            new Baseline(
                plan,
                new SetupDifferences.Side(entry.setup(), entry.machine(), entry.acceptance()),
                file + ", recorded on " + entry.recorded(),
                remedy);
        for (BaselineFile.Figures figures : entry.figures()) {
          baseline.add(figures.cell(), figures.starts(), entry.figures().size());
        }
        return baseline;
      }
    }
    Baseline none = new Baseline(plan, UNKNOWN, file, remedy);
    none.missing =
        Verdict.of(
                Outcome.VOID,
                "baseline",
                file + " has no entry for this test on " + key.machine() + ". " + remedy)
            .followedBy(nearMisses(key, entries));
    return none;
  }

  private static List<String> nearMisses(BaselineKey key, List<BaselineFile.Entry> entries) {
    return entries.stream()
        .filter(
            entry -> entry.test().equals(key.test()) && entry.invocation().equals(key.invocation()))
        .map(entry -> key.unlike(BaselineKey.of(entry)))
        .sorted(Comparator.comparingInt(List::size))
        .limit(3)
        .map(unlike -> TextTable.oneLine("It has one for " + String.join(" and ", unlike) + "."))
        .toList();
  }

  static Baseline published(BaselinePlan plan, BaselineKey key, ResultFile file) {
    TestReceipt receipt = file.receipt();
    Baseline baseline =
        new Baseline(
            plan,
            receipt == null ? UNKNOWN : SetupDifferences.Side.of(receipt),
            UserPaths.shown(plan.file()),
            "Measure a context and concurrency that it has, or name another file.");
    for (Series series : file.series()) {
      double median =
          MetricTraits.of(series.cell().metric()).raise(series.median().orElse(Double.NaN));
      if (median > 0 && Double.isFinite(median)) {
        baseline.add(series.cell(), List.of(median), file.series().size());
      } else if (series.withheld() != null) {
        baseline.withheld.put(series.cell(), series.withheld());
      }
    }
    if (receipt != null && !receipt.machine().kind().equals(key.machine())) {
      baseline.missing =
          Verdict.of(
              Outcome.VOID,
              "baseline",
              "%s was measured on %s, and this is %s. Name a receipt from this kind of machine, or a new file to record."
                  .formatted(
                      baseline.origin, TextTable.oneLine(receipt.machine().kind()), key.machine()));
    }
    return baseline;
  }

  private void add(Cell cell, List<Double> starts, int figures) {
    if (plan.metrics().contains(cell.metric())) {
      spreads.putIfAbsent(cell, new Spread(cell, starts, plan.coverage(figures)));
    }
  }

  public Set<Cell> cells() {
    return Set.copyOf(spreads.keySet());
  }

  /**
   * Returns those of a check-up's cells that it must judge. The cells of 0.2.0 name no part, so
   * each takes that of the first that it fits, and the others are not judged.
   */
  public List<Cell> applyTo(List<Cell> planned) {
    partial = spreads.keySet().stream().allMatch(cell -> cell.part() == null);
    for (Cell cell : planned) {
      Spread unnamed = spreads.remove(cell.in(null));
      if (unnamed != null) {
        spreads.put(cell, new Spread(cell, unnamed.starts(), unnamed.coverage()));
      }
    }
    return planned.stream().filter(cell -> !partial || spreads.containsKey(cell)).toList();
  }

  List<String> warnings() {
    return partial
        ? List.of(
            "The baseline holds the "
                + Numbers.count(spreads.size(), "figure")
                + " of an older, smaller check-up, and only those are judged. "
                + remedy)
        : List.of();
  }

  /** VOID with the command that records an entry, where there is none. Measuring is then futile. */
  public Optional<Verdict> missing() {
    return Optional.ofNullable(missing);
  }

  /** For deciding whether runs straddle an edge. A file's bands may cover cells not measured. */
  public List<Band> bands() {
    return spreads.values().stream().map(spread -> spread.band(plan.tolerance())).toList();
  }

  /** A verdict for each measured cell of the plan's metrics. A regression lists what differs. */
  public List<Verdict> judge(List<Series> measured, SetupDifferences.Side now) {
    if (missing != null) {
      return List.of(missing);
    }
    List<Verdict> verdicts = new ArrayList<>();
    for (Metric metric : plan.metrics()) {
      List<Series> ofMetric =
          measured.stream().filter(one -> one.cell().metric() == metric).toList();
      if (ofMetric.isEmpty() && !plan.everyFigure()) {
        verdicts.add(BandJudge.notMeasured(new Cell(metric, 0, 0), measured));
      }
      ofMetric.stream()
          .filter(series -> !partial || spreads.containsKey(series.cell()))
          .forEach(series -> verdicts.add(judge(series, now)));
    }
    for (Cell cell : spreads.keySet()) {
      if (plan.everyFigure() && measured.stream().noneMatch(series -> series.cell().equals(cell))) {
        String detail = "the baseline has this figure, but it can no longer be measured";
        verdicts.add(
            Verdict.of(Outcome.REGRESSION, cell.describe(), detail).followedBy(explanation(now)));
      }
    }
    return verdicts;
  }

  private Verdict judge(Series series, SetupDifferences.Side now) {
    Spread spread = spreads.get(series.cell());
    if (spread == null) {
      return noBand(series.cell());
    }
    Band band = spread.band(plan.tolerance());
    Verdict verdict = BandJudge.judge(band, series);
    if (verdict.outcome() == Outcome.REGRESSION) {
      return verdict.followedBy(explanation(now));
    }

    if (verdict.passed() && Double.isNaN(plan.tolerance()) && spread.missesAHalving(band)) {
      return tooWide(spread, band).with(requireNonNull(verdict.band()));
    }
    if (verdict.passed() && verdict.warning() != null) {
      return verdict.warnedBy(
          verdict.warning() + ". Better than the baseline: renew " + origin + " to keep the gain.");
    }
    return verdict;
  }

  private Verdict tooWide(Spread spread, Band band) {
    return Verdict.of(
            Outcome.VOID,
            spread.cell().describe(),
            "the baseline's band of %s %s is too wide to catch half the speed"
                .formatted(band.edges(), band.metric().unit()))
        .followedBy(
            List.of(
                "Its starts in "
                    + origin
                    + " are "
                    + spread.starts().stream().map(Numbers::plain).collect(joining(", "))
                    + ".",
                "Look for a mistyped one, or use @ExpectNoSlowerThan on a noisy machine. "
                    + remedy));
  }

  /** A line for each measured figure, with the smallest slowdown that its band can catch. */
  List<String> reach(List<Series> measured) {
    return measured.stream()
        .flatMap(series -> Stream.ofNullable(spreads.get(series.cell())))
        .map(spread -> "Baseline of " + spread.describe(spread.band(plan.tolerance())))
        .toList();
  }

  private Verdict noBand(Cell cell) {
    if (withheld.containsKey(cell)) {
      return Verdict.of(
          Outcome.VOID,
          cell.describe(),
          "the baseline %s holds no verified figure (%s). Name another file."
              .formatted(origin, TextTable.oneLine(withheld.get(cell))));
    }
    String known = spreads.keySet().stream().limit(12).map(Cell::describe).collect(joining(", "));
    return Verdict.of(
        Outcome.VOID,
        cell.describe(),
        "the baseline %s has no such figure%s. %s"
            .formatted(origin, known.isEmpty() ? "" : " (it has " + known + ")", remedy));
  }

  private List<String> explanation(SetupDifferences.Side now) {
    List<String> lines = new ArrayList<>(List.of("The baseline is " + origin + "."));
    List<String> differences = SetupDifferences.between(before, now);
    if (!differences.isEmpty()) {
      lines.add("What differs from it, likeliest cause first:");
      differences.forEach(line -> lines.add("  " + line));
    } else if (before.setup() != null) {
      lines.add(
          "Nothing in the set-up differs from it. Look for other load, heat or a new driver.");
    }
    return lines;
  }
}
