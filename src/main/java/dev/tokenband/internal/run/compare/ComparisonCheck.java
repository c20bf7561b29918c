package dev.tokenband.internal.run.compare;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.check.Needs;
import dev.tokenband.internal.server.ServerPool;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Compares the server under test with a reference, over several starts of each. */
public final class ComparisonCheck implements Check {
  /**
   * Long enough to show a slow prefill, and short enough to be evaluated anew at several starts.
   */
  private static final int LONGEST_GUARD_PROMPT = 4096;

  private final ComparisonPlan plan;
  private final ComparisonRun run;
  private List<Verdict> verdicts = List.of();

  public ComparisonCheck(ComparisonRun run) {
    this.run = run;
    plan = run.plan();
  }

  @Override
  public Needs needs() {
    return Needs.OWN_STARTS;
  }

  @Override
  public void prepare(ServerPool servers) {
    run.prepare(servers);
  }

  @Override
  public Findings beforeStart(CheckContext test) {
    run.beforeStart();
    return Findings.NONE;
  }

  @Override
  public Findings measure(CheckContext test) {
    List<Experiment> experiments = experiments(test.traffic().asFixedWork(), plan.questions());
    ComparisonResult result =
        run.compare(
            test,
            experiments,
            ComparisonSetup.perCell(experiments, plan.questions()),
            reference -> {});
    verdicts = run.besideAnswers(result, result.verdicts());
    return run.findings(result, List.of());
  }

  /**
   * Single prompts are decoded from a kept context, so the guard on TTFT gets a fresh prompt of its
   * own.
   */
  static List<Experiment> experiments(Traffic traffic, Map<Metric, Question> questions) {
    Question wait = questions.get(Metric.TTFT_MS);
    Set<Metric> others = new LinkedHashSet<>(questions.keySet());
    others.remove(Metric.TTFT_MS);
    Optional<FreshPrompts> filler = traffic.heaviest().scenarios().get(0).asFiller();
    if (wait == null
        || wait.cover() != Question.Cover.GUARD
        || filler.isEmpty()
        || traffic.overlapping()
        || !MetricTraits.allFrom(MetricTraits.Source.DECODING, List.copyOf(others))) {
      return traffic.experimentsFor(questions.keySet());
    }
    Experiment guard =
        new Experiment(
            Experiment.Purpose.PREFILL,
            filler.get().prefillOnly(Math.min(filler.get().context(), LONGEST_GUARD_PROMPT)),
            new OneAtATime(),
            List.of(Metric.TTFT_MS),
            1);
    return Stream.concat(Stream.of(guard), traffic.experimentsFor(others).stream()).toList();
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    return Findings.of(verdicts);
  }
}
