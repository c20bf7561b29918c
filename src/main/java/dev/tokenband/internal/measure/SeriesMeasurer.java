package dev.tokenband.internal.measure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Attainment;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.stats.ShareRule;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.measure.load.LoadPattern;
import dev.tokenband.internal.measure.metric.Distribution;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.metric.SloTally;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Repeats experiments on one server, logs each sample, and pools them into a series for each cell.
 */
public final class SeriesMeasurer {
  private static final List<Double> USUAL_PERCENTILES = List.of(50.0, 90.0, 95.0, 99.0, 99.9);
  private static final int MOST_RETAKES = 3;
  private static final int STRADDLE_FACTOR = 3;
  private static final int LOWEST_RATE_DIVISOR = 8;

  private final ServerHandle server;
  private final Telemetry telemetry;
  private final boolean mustBeQuiet;
  private final SampleLog log;
  private final Progress progress;
  private final List<Series> measured = new ArrayList<>();
  private final Set<Double> percentiles = new TreeSet<>(USUAL_PERCENTILES);
  private int runNumber;

  /** A sample that counts, with its name in messages, such as "run 4". */
  public record Taken(String name, Sample sample) {}

  /** Under {@code mustBeQuiet}, a sample that other load disturbed is taken again. */
  public SeriesMeasurer(
      ServerHandle server,
      Telemetry telemetry,
      boolean mustBeQuiet,
      int earlierRuns,
      SampleLog log,
      Progress progress) {
    this.server = server;
    this.telemetry = telemetry;
    this.mustBeQuiet = mustBeQuiet;
    this.runNumber = earlierRuns;
    this.log = log;
    this.progress = progress;
  }

  /** Samples that lie on both sides of a band's edge go on to three times their number. */
  public List<Series> measure(Traffic traffic, List<Band> bands) {
    return measure(traffic, bands, (experiment, sample) -> false);
  }

  /** Also shows each sample to {@code enough}, which returns true to end its experiment early. */
  public List<Series> measure(
      Traffic traffic, List<Band> bands, BiPredicate<Experiment, Sample> enough) {
    bands.forEach(band -> percentiles.add(band.percentile()));
    List<Experiment> experiments = traffic.experiments();
    // A baseline's runs must get the prompts that were recorded, so this numbering has to stay.
    int step = traffic.overlapping() ? experiments.size() : traffic.scenarios().size() + 1;
    int first = 0;
    for (Experiment experiment : experiments) {
      boolean warmsUp = experiment.purpose() == Experiment.Purpose.WARMUP;
      Serials serials =
          warmsUp && !traffic.overlapping() ? new Serials(-50_000, -1) : new Serials(first++, step);
      keep(
          experiment.metrics().contains(Metric.CAPACITY)
              ? List.of(findCapacity(experiment, serials))
              : repeat(experiment, serials, bands, enough));
    }
    keep(missingCells(experiments));
    return List.copyOf(measured);
  }

  /** Measures just these experiments, in order. */
  public List<Series> measure(List<Experiment> experiments) {
    for (Experiment experiment : experiments) {
      Serials serials = new Serials(experiments.indexOf(experiment), experiments.size());
      keep(repeat(experiment, serials, List.of(), (same, sample) -> false));
    }
    return List.copyOf(measured);
  }

  /**
   * The cells that lack a metric which others have, as when chats under one load are too slow to
   * reach a second turn. A band on all cells would otherwise pass on the rest.
   */
  private List<Series> missingCells(List<Experiment> experiments) {
    List<Cell> present = measured.stream().map(Series::cell).toList();
    String why =
        "no request gave this figure, though other contexts or loads have it. Raise windowSeconds";
    return experiments.stream()
        .flatMap(experiment -> experiment.cells().stream())
        .filter(cell -> !present.contains(cell))
        .filter(cell -> present.stream().anyMatch(other -> other.metric() == cell.metric()))
        .map(cell -> Series.withheld(cell, why))
        .toList();
  }

  private void keep(List<Series> series) {
    measured.addAll(series);
    log.summed(List.copyOf(measured));
  }

  /**
   * Each rate that is tried keeps its goodput. A wrong answer at any of them withholds the result.
   */
  private Series findCapacity(Experiment experiment, Serials serials) {
    List<Doubt> wrong = new ArrayList<>();
    BiPredicate<Experiment, Sample> notesWrongAnswers =
        (probe, sample) -> {
          Optional.ofNullable(sample.doubt()).filter(Doubt::isWrongAnswer).ifPresent(wrong::add);
          return !wrong.isEmpty();
        };
    Map<Double, Series> goodputs = new HashMap<>();
    double start = requireNonNull(experiment.load().rate());
    CapacitySearch search =
        new CapacitySearch(
            start,
            start / LOWEST_RATE_DIVISOR,
            rate -> {
              if (!wrong.isEmpty()) {
                return ShareRule.Standing.OPEN;
              }
              Experiment probe =
                  experiment.under(experiment.load().atRate(rate), List.of(Metric.GOODPUT));
              Series goodput = repeat(probe, serials, List.of(), notesWrongAnswers).get(0);
              keep(List.of(goodput));
              goodputs.put(rate, goodput);
              Attainment seen = goodput.attainment();
              return seen == null
                  ? ShareRule.Standing.OPEN
                  : ShareRule.decide(seen, experiment.slo().share());
            });
    Cell cell = experiment.cell(Metric.CAPACITY);
    if (!wrong.isEmpty()) {
      return Series.withheld(cell, wrong.get(0).text());
    }
    // The capacity rests on the windows of that one rate, so what limits them limits it.
    Series capacity = search.toSeries(cell);
    return Optional.ofNullable(goodputs.get(search.held()))
        .map(Series::caveat)
        .map(caveat -> capacity.withCaveat(capacity.caveat() + "; " + caveat))
        .orElse(capacity);
  }

  private List<Series> repeat(
      Experiment experiment,
      Serials serials,
      List<Band> bands,
      BiPredicate<Experiment, Sample> enough) {
    Progress seldom = progress.atMostEvery(Duration.ofSeconds(5));
    List<Taken> taken = new ArrayList<>();
    int wanted = experiment.samples();
    int looks = 0;
    while (taken.size() < wanted) {
      long began = System.nanoTime();
      taken.add(take(experiment, taken.size(), serials));
      Sample sample = taken.get(taken.size() - 1).sample();
      if (sample.failure() != null) {
        keep(pool(experiment, taken));
        throw sample.failure();
      }
      if (enough.test(experiment, sample)) {
        break;
      }
      if (taken.size() == experiment.samples() && straddles(bands, pool(experiment, taken))) {
        wanted *= STRADDLE_FACTOR;
      }
      if (taken.size() == wanted && ++looks < ShareRule.MOST_LOOKS) {
        wanted += SloSamples.stillWanted(experiment.slo(), samples(taken));
      }
      if (taken.size() < wanted) {
        double left = Math.ceil(Numbers.secondsSince(began) * (wanted - taken.size()));
        seldom.say(
            "Context %s: %s of %s %ss; about %s left"
                .formatted(
                    experiment.scenario().context(),
                    taken.size(),
                    wanted,
                    experiment.load().noun(),
                    Numbers.duration(left)));
      }
    }
    return pool(experiment, taken);
  }

  /**
   * Takes a sample, and takes it again a few times on evidence of a disturbance: other load, or
   * clocks that disagree, as they do when this JVM is held up. Its speed is never such evidence.
   */
  public Taken take(Experiment experiment, int repeat, Serials serials) {
    LoadPattern load = experiment.load();
    boolean counts = experiment.purpose() != Experiment.Purpose.WARMUP;
    InferenceClient client =
        experiment.scenario().asFiller().isPresent() ? server.client() : server.publicClient();
    // A server that holds an answer back also parts the clocks, so such a run counts against an SLO
    // although it is repeated.
    SloTally mistimed = new SloTally(experiment.slo());
    for (int attempt = 0; ; attempt++) {
      Sampler sampler =
          new Sampler(
              client, experiment, repeat, attempt == 0 ? serials::next : serials::spare, progress);
      if (!counts) {
        Sample warmUp = sampler.run(SampleClock.REAL).finish();
        if (!load.overlapping() && warmUp.checked() != null) {
          log.raw(SampleRows.raw(0, experiment, warmUp.checked()));
        }
        return new Taken("the warm-up", warmUp);
      }
      Taken taken = once(experiment, sampler, repeat + 1 == experiment.samples());
      Sample sample = taken.sample();
      boolean disturbed = sample.disturbance() != null;
      boolean spoilt = (mustBeQuiet && disturbed) || sample.sentLate();
      boolean again =
          attempt < MOST_RETAKES && (spoilt || (sample.hasClockDoubt() && !load.overlapping()));
      log(experiment, repeat, sample, again, client);
      String evidence =
          taken.name()
              + " was disturbed: "
              + (disturbed
                  ? sample.disturbance()
                  : sample.sentLate() ? "we sent late" : "its clocks disagree");
      if (!again) {
        if (disturbed && (sample.doubt() == null || load.overlapping())) {
          log.disturbed(load.noun(), evidence);
        }
        sample.tally().addAll(mistimed);
        return taken;
      }
      if (!spoilt) {
        mistimed.addAll(sample.tally());
      }
      progress.status("Repeating, since " + evidence);
    }
  }

  private Taken once(Experiment experiment, Sampler sampler, boolean last) {
    LoadPattern load = experiment.load();
    String name;
    String label;
    if (load.overlapping()) {
      int context = experiment.scenario().context();
      name = "the %s at %s with %s".formatted(load.noun(), context, load.describe());
      label = load.noun() + " " + context + "x" + requireNonNullElse(load.rate(), load.streams());
    } else {
      name = "run " + ++runNumber;
      label = name;
    }
    if (load.sustained() || load.rate() != null) {
      progress.status("Measuring " + name);
    }
    Sample sample =
        sampler.meteredBy(telemetry, label, server.server(), last).run(SampleClock.REAL).finish();
    String disturbance = sample.disturbance();
    if (load.overlapping() && mustBeQuiet && disturbance != null) {
      sample = sample.with(new Doubt(Doubt.Reason.DISTURBED, disturbance));
    }
    return new Taken(name, sample);
  }

  private static List<Sample> samples(List<Taken> taken) {
    return taken.stream().map(Taken::sample).toList();
  }

  private void log(
      Experiment experiment, int repeat, Sample sample, boolean again, InferenceClient client) {
    if (experiment.load().sustained()) {
      OptionalDouble prefill =
          measured.stream()
              .filter(series -> series.cell().metric() == Metric.PREFILL)
              .filter(series -> series.cell().concurrency() == experiment.load().streams())
              .reduce((earlier, later) -> later)
              .map(Series::median)
              .orElse(OptionalDouble.empty());
      log.sustained(
          SampleRows.window(experiment, sample, prefill, percentiles, client.countSource()),
          sample.doubt());
    } else if (!experiment.load().overlapping() && sample.checked() != null) {
      log.raw(SampleRows.raw(runNumber, experiment, sample.checked()));
      log.ran(SampleRows.run(runNumber, repeat, experiment, sample, again, client));
    }
  }

  /** One sample in doubt withholds all, since those that verified may be the flattering ones. */
  private List<Series> pool(Experiment experiment, List<Taken> taken) {
    String withheld = firstDoubt(experiment, taken);
    List<Series> pooled = new ArrayList<>();
    for (Cell cell : experiment.cells()) {
      List<Distribution> parts =
          taken.stream().flatMap(one -> Stream.ofNullable(one.sample().cells().get(cell))).toList();
      if (parts.isEmpty()) {
        continue;
      }
      Series series = Distribution.pooled(parts).toSeries(cell, percentiles);
      if (cell.metric() == Metric.GOODPUT) {
        series = series.with(SloSamples.attainment(experiment.slo(), samples(taken)));
      }
      pooled.add(withheld == null ? series : Series.withheld(cell, withheld));
    }
    return pooled;
  }

  private static @Nullable String firstDoubt(Experiment experiment, List<Taken> taken) {
    for (Taken one : taken) {
      Doubt doubt = one.sample().doubt();
      if (doubt != null) {
        return (experiment.load().overlapping() ? "" : one.name() + " is ") + doubt.text();
      }
    }
    return null;
  }

  private static boolean straddles(List<Band> bands, List<Series> pooled) {
    return pooled.stream()
        .anyMatch(
            series ->
                bands.stream()
                    .anyMatch(
                        band ->
                            BandJudge.covers(band, series) && BandJudge.straddles(band, series)));
  }
}
