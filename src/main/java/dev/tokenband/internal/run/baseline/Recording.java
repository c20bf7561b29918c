package dev.tokenband.internal.run.baseline;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.BaselinePlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.results.read.BaselineFile;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.UserPaths;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns the starts of one test into an entry, and into what users are told about it. */
final class Recording {
  private static final MathContext KEPT_DIGITS = new MathContext(6);

  private final BaselinePlan plan;
  private final int starts;
  private final List<BaselineFile.Figures> figures = new ArrayList<>();

  Recording(BaselinePlan plan, List<List<Series>> starts) {
    this.plan = plan;
    this.starts = starts.size();
    if (starts.size() < Baselines.STARTS) {
      throw refusal("it needs " + Baselines.STARTS + " server starts, and has " + starts.size());
    }
    for (Metric metric : plan.metrics()) {
      List<Cell> cells =
          starts.stream()
              .flatMap(List::stream)
              .map(Series::cell)
              .filter(cell -> cell.metric() == metric)
              .distinct()
              .toList();
      if (cells.isEmpty() && !plan.everyFigure()) {
        throw refusal(
            metric.label() + " was not measured. Remove it from @ExpectBaseline's metrics");
      }
      for (Cell cell : cells) {
        List<Double> medians = starts.stream().map(start -> median(start, cell)).toList();
        figures.add(
            new BaselineFile.Figures(
                metric, cell.context(), cell.concurrency(), cell.rate(), cell.part(), medians));
      }
    }
  }

  private static double median(List<Series> start, Cell cell) {
    Series series =
        start.stream()
            .filter(one -> one.cell().equals(cell))
            .findFirst()
            .orElseThrow(() -> refusal("one start did not measure " + cell.describe()));
    Optional<Verdict> doubt = BandJudge.doubt(series, 50);
    if (doubt.isPresent()) {
      throw new VoidException(
          doubt.get().followedBy(List.of("No baseline was recorded.")).message());
    }
    double median = MetricTraits.of(cell.metric()).raise(series.median().orElseThrow());
    if (median <= 0) {
      throw refusal(cell.describe() + " is 0, which has no band. Use @ExpectBand with a max");
    }
    return BigDecimal.valueOf(median).round(KEPT_DIGITS).doubleValue();
  }

  private static VoidException refusal(String why) {
    return new VoidException(
        Verdict.of(Outcome.VOID, "baseline", "not recorded: " + why + ".").message());
  }

  BaselineFile.Entry entry(
      BaselineKey key, Setup setup, Machine machine, @Nullable Double acceptance) {
    return new BaselineFile.Entry(
        key.test(),
        key.invocation(),
        key.workload(),
        BaselineKey.VERSION,
        LocalDate.now(ZoneOffset.UTC).toString(),
        figures,
        acceptance == null ? null : Math.round(acceptance * 1000) / 1000.0,
        portable(setup),
        machine);
  }

  /** Without the paths, ports and log lines that differ from one checkout or run to the next. */
  private static Setup portable(Setup setup) {
    Setup.Build build = setup.build();
    Setup.Model model = setup.model();
    ServerFacts facts = setup.facts();
    return new Setup(
        setup.command().isEmpty() ? setup.url() : null,
        build == null
            ? null
            : new Setup.Build(
                build.binary().replaceFirst(".*[/\\\\]", ""),
                build.origin(),
                build.version(),
                build.sha256(),
                new TreeMap<>(build.libraries())),
        new Setup.Model(
            model.name(), null, model.bytes(), model.architecture(), model.fingerprint()),
        setup.flags(),
        List.of(),
        new TreeMap<>(setup.env()),
        new ServerFacts(
            facts.build(),
            facts.backend(),
            facts.cudaArchs(),
            facts.cpuFeatures(),
            facts.layersOffloaded(),
            facts.layersTotal(),
            facts.placement(),
            facts.gpuMib(),
            null,
            facts.draftState(),
            facts.draftType(),
            facts.flashAttention(),
            facts.keyCacheType(),
            facts.valueCacheType(),
            facts.threads(),
            facts.contextPerSlot(),
            facts.ready(),
            null,
            List.of(),
            Map.of(),
            facts.engine()),
        setup.slotsSpeculate(),
        List.of(),
        setup.image());
  }

  List<String> report(BaselineKey key) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Recorded %s starts on %s in %s. Commit that file."
            .formatted(starts, key.machine(), UserPaths.shown(plan.file())));
    for (BaselineFile.Figures cell : figures) {
      Spread spread = new Spread(cell.cell(), cell.starts(), plan.coverage(figures.size()));
      Band band = spread.band(plan.tolerance());
      lines.add(spread.describe(band));
      lines.add("  " + annotation(band));
      if (Double.isNaN(plan.tolerance()) && spread.missesAHalving(band)) {
        lines.add(
            "  That cannot catch half the speed, so runs will be VOID. Record on a quieter machine, or use @ExpectNoSlowerThan.");
      }
      double noise = spread.slowdownAtEdge(spread.band(Double.NaN));
      if (noise > spread.slowdownAtEdge(band)) {
        lines.add(
            "  Noise alone reaches %s here, so this tolerance will give false alarms. Raise it, or use @ExpectNoSlowerThan."
                .formatted(Numbers.percent(noise, 1)));
      }
    }
    return lines;
  }

  private static String annotation(Band band) {
    return "@ExpectBand("
        + (band.metric() == Metric.DECODE ? "" : "metric = Metric." + band.metric() + ", ")
        + ("context = " + band.context())
        + (band.concurrency() > 0 ? ", concurrency = " + band.concurrency() : "")
        + (band.rate() > 0 ? ", rate = " + Numbers.plain(band.rate()) : "")
        + (", min = " + Numbers.plain(band.min()))
        + (", max = " + Numbers.plain(band.max()))
        + ", failIfBetter = false)";
  }
}
