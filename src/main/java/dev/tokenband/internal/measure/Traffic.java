package dev.tokenband.internal.measure;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.measure.load.LoadPattern;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.measure.load.ParallelRounds;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.measure.scenario.RepeatedPrompt;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.server.launch.ServerNeeds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one test sends: each scenario under each load.
 *
 * @param keyParts what a baseline's key says about the scenario and the load, beyond the workload
 * @param askedFor the metrics that the test names; some are measured only then
 */
public record Traffic(
    WorkloadPlan workload,
    List<Scenario> scenarios,
    List<LoadPattern> loads,
    List<String> keyParts,
    Set<Metric> askedFor,
    Slo slo,
    boolean findsCapacity) {
  // Enough to reach full batches and their kernels, without filling a long context once more.
  private static final int LONGEST_WARMUP_PROMPT = 2048;
  private static final int LONGEST_WARMUP_ANSWER = 32;

  public Traffic(
      WorkloadPlan workload,
      List<Scenario> scenarios,
      List<LoadPattern> loads,
      List<String> keyParts) {
    this(workload, scenarios, loads, keyParts, Set.of(), Slo.NONE, false);
  }

  public Traffic askingFor(Collection<Metric> metrics) {
    return new Traffic(
        workload, scenarios, loads, keyParts, Set.copyOf(metrics), slo, findsCapacity);
  }

  public Traffic heldTo(Slo limits, boolean searching) {
    return new Traffic(workload, scenarios, loads, keyParts, askedFor, limits, searching);
  }

  /** Whether requests are counted as met or missed. */
  public boolean countsGoodput() {
    return slo.hasLimits() || scheduled();
  }

  /** Whether requests arrive at a rate. */
  public boolean scheduled() {
    return loads.stream().anyMatch(load -> load.rate() != null);
  }

  /** Prompts of the workload's lengths, under those loads. */
  public static Traffic ofFiller(
      WorkloadPlan workload, List<LoadPattern> loads, List<String> keyParts) {
    List<Scenario> scenarios =
        workload.contexts().stream()
            .map(context -> new FreshPrompts(context, workload.tokens()))
            .<Scenario>map(fresh -> workload.prefillOnce() ? new RepeatedPrompt(fresh) : fresh)
            .toList();
    return new Traffic(workload, scenarios, loads, keyParts);
  }

  public ServerNeeds needs(@Nullable Path contextFolder) {
    return new ServerNeeds(
        longestPrompt(),
        scenarios.stream().mapToInt(Scenario::longestAnswer).max().orElseThrow(),
        loads.stream().mapToInt(LoadPattern::streams).max().orElseThrow(),
        contextFolder,
        scenarios.stream().anyMatch(scenario -> scenario.asFiller().isEmpty()),
        scenarios.stream()
            .map(Scenario::room)
            .max(Comparator.comparingInt(ServerNeeds.Room::spareTokens))
            .orElseThrow());
  }

  private int longestPrompt() {
    return scenarios.stream()
        .mapToInt(Scenario::longestPrompt)
        .reduce(workload.prefillTokens(), Math::max);
  }

  public boolean generates() {
    return workload.embeddings() == null;
  }

  private boolean offers(Metric metric) {
    return generates()
        || !(MetricTraits.of(metric).source() == MetricTraits.Source.DECODING
            || MetricTraits.of(metric).is(MetricTraits.Mark.NEEDS_REUSE));
  }

  /** Refuses a metric that this traffic can never have. */
  public void requireOffered(Collection<Metric> metrics) {
    for (Metric metric : new TreeSet<>(metrics)) {
      Require.that(
          !MetricTraits.of(metric).is(MetricTraits.Mark.NEEDS_REUSE)
              || scenarios.stream().anyMatch(each -> each.asFiller().isEmpty()),
          "Single prompts reuse nothing, so they have no "
              + metric
              + ". Add @Conversation or @Requests.");
    }
    metrics.stream()
        .sorted()
        .forEach(
            metric ->
                Require.that(
                    offers(metric),
                    "@Embeddings generates no answers, so it has no "
                        + metric
                        + ". Name the metric LATENCY_MS"
                        + (scheduled() ? "." : ", or PREFILL for the input tokens a second.")));
  }

  public boolean overlapping() {
    return loads.stream().anyMatch(LoadPattern::overlapping);
  }

  /** Whether a server could improve this metric by serving fewer requests at a time. */
  public boolean rewardsQueueing(Metric metric) {
    boolean paceOfOneRequest =
        metric == Metric.TPOT_MS
            || metric == Metric.ITL_MS
            || (metric == Metric.DECODE && scheduled());
    return paceOfOneRequest && loads.stream().anyMatch(load -> load.streams() > 1);
  }

  /** The longest context under the most streams, where speed is lowest and memory highest. */
  public Traffic heaviest() {
    return new Traffic(
        workload,
        List.of(Collections.max(scenarios, Comparator.comparingInt(Scenario::context))),
        List.of(
            Collections.max(
                loads,
                Comparator.comparingInt(LoadPattern::streams)
                    .thenComparing(load -> requireNonNullElse(load.rate(), 0.0)))),
        keyParts,
        askedFor,
        slo,
        findsCapacity);
  }

  public Traffic asFixedWork() {
    return new Traffic(
        workload,
        scenarios,
        loads.stream().map(LoadPattern::asFixedWork).toList(),
        keyParts,
        askedFor,
        slo,
        findsCapacity);
  }

  /** What it takes to measure every metric, in order, warm-ups included. */
  public List<Experiment> experiments() {
    Set<Experiment> all = new LinkedHashSet<>();
    Set<Experiment> last = new LinkedHashSet<>();

    if (!overlapping() || scheduled()) {
      int answer = Math.min(workload.tokens(), LONGEST_WARMUP_ANSWER);
      int prompt = Math.min(longestPrompt(), LONGEST_WARMUP_PROMPT);
      all.add(
          warmUp(
              new FreshPrompts(prompt, answer),
              scheduled() ? new ParallelRounds(loads.get(0).streams(), 1) : new OneAtATime()));
    }
    for (Scenario scenario : scenarios) {
      for (LoadPattern load : loads) {
        Optional<Experiment> prefill = scheduled() ? Optional.empty() : ownPrefill(scenario, load);
        if (load.overlapping()) {
          // These rounds come first, because they also warm the server up for that many streams.
          prefill.ifPresent(own -> all.addAll(List.of(warmUp(own.scenario(), own.load()), own)));
        } else {
          prefill.ifPresent(last::add);
        }
        all.add(
            new Experiment(
                generates() ? Experiment.Purpose.DECODE : Experiment.Purpose.PREFILL,
                scenario,
                load,
                metricsOf(scenario, load, prefill.isPresent()),
                load.samples(workload.repeats()),
                slo));
      }
    }
    all.addAll(last);
    return List.copyOf(all);
  }

  private List<Metric> metricsOf(Scenario scenario, LoadPattern load, boolean prefillApart) {
    if (findsCapacity) {
      return List.of(Metric.CAPACITY);
    }
    // The first metric must always have a figure, and real answers can be too short to time.
    boolean ttftFirst = scenario.asFiller().isEmpty() || workload.stopsNaturally();
    return Stream.of(Metric.values())
        .filter(this::offers)
        .filter(
            metric ->
                askedFor.contains(metric)
                    || !MetricTraits.of(metric).is(MetricTraits.Mark.ON_REQUEST))
        .filter(
            metric ->
                switch (metric) {
                  case CAPACITY -> false;
                  case GOODPUT -> countsGoodput();
                  case REQUEST_RATE -> countsGoodput() || load.overlapping();
                  case PREFILL ->
                      !prefillApart && !scheduled() && !(load.overlapping() && generates());
                  default -> true;
                })
        .sorted(Comparator.comparing(metric -> ttftFirst && metric != Metric.TTFT_MS))
        .toList();
  }

  /** The least work that gives just these metrics, with prompts that are never cached. */
  public List<Experiment> experimentsFor(Collection<Metric> wanted) {

    List<Metric> apart =
        wanted.stream()
            .filter(metric -> MetricTraits.of(metric).is(MetricTraits.Mark.APART))
            .toList();
    List<Metric> together = wanted.stream().filter(metric -> !apart.contains(metric)).toList();
    return Stream.concat(Stream.of(together), apart.stream().map(List::of))
        .flatMap(metrics -> askingFor(metrics).leastWorkFor(metrics).stream())
        .toList();
  }

  private List<Experiment> leastWorkFor(Collection<Metric> wanted) {
    List<Experiment> chosen = new ArrayList<>();
    for (Experiment full : experiments()) {
      List<Metric> metrics = wanted.stream().filter(full.metrics()::contains).toList();
      Optional<FreshPrompts> filler = full.scenario().asFiller();
      if (metrics.isEmpty()) {
        continue;
      }
      boolean promptOnly =
          filler.isPresent()
              && !full.load().overlapping()
              && MetricTraits.allFrom(MetricTraits.Source.PREFILL, metrics);
      Scenario scenario =
          filler
              .<Scenario>map(fresh -> promptOnly ? fresh.prefillOnly(fresh.context()) : fresh)
              .orElse(full.scenario());
      Experiment.Purpose purpose = promptOnly ? Experiment.Purpose.PREFILL : full.purpose();
      chosen.add(new Experiment(purpose, scenario, full.load(), metrics, full.samples(), slo));
    }
    return chosen;
  }

  /** Prefill has samples of its own where a length is given, or where requests overlap. */
  private Optional<Experiment> ownPrefill(Scenario scenario, LoadPattern load) {
    int length = workload.prefillTokens() > 0 ? workload.prefillTokens() : scenario.context();
    return scenario
        .asFiller()
        .filter(filler -> workload.prefillTokens() > 0 || load.overlapping())
        .map(
            filler ->
                new Experiment(
                    Experiment.Purpose.PREFILL,
                    filler.prefillOnly(length),
                    load.overlapping() ? new ParallelRounds(load.streams(), 1) : load,
                    List.of(Metric.PREFILL),
                    workload.repeats()));
  }

  private Experiment warmUp(Scenario scenario, LoadPattern load) {
    return new Experiment(Experiment.Purpose.WARMUP, scenario, load, List.of(), workload.warmups());
  }
}
