package dev.tokenband.internal.measure;

import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One stream's whole workload: a warm-up, then the repeats at each context. */
public final class WorkloadRuns {
  // Enough to reach full batches and their kernels, without filling a long context once more.
  private static final int LONGEST_WARMUP_PROMPT = 2048;
  private static final int LONGEST_WARMUP_OUTPUT = 32;
  private static final int PREFILL_RUN_OUTPUT = 2;
  private static final int STRADDLE_FACTOR = 3;

  private final TimedRuns runs;
  private final WorkloadPlan workload;
  private final List<Band> bands;
  private final Progress progress;
  private Predicate<List<Run>> enough = soFar -> false;

  /** Runs that straddle an edge of one of the {@code bands} go on to three times the repeats. */
  public WorkloadRuns(TimedRuns runs, WorkloadPlan workload, List<Band> bands, Progress progress) {
    this.runs = runs;
    this.workload = workload;
    this.bands = bands;
    this.progress = progress;
  }

  /** Ends the repeats at a context early, once its runs so far pass that test. */
  public WorkloadRuns until(Predicate<List<Run>> test) {
    enough = test;
    return this;
  }

  /** Measures every context. {@code ceiling} gives the highest possible decode rate at one. */
  public List<Series> measure(IntFunction<@Nullable Double> ceiling, RunLog log) {
    List<Series> all = new ArrayList<>();
    boolean ownPrefill = workload.prefillTokens() > 0;
    for (int context : workload.contexts()) {
      all.addAll(
          repeat(
              TimedRuns.DECODE,
              context,
              sums -> {
                List<Series> series = new ArrayList<>(sums.decode(ceiling.apply(context), bands));
                if (!ownPrefill) {
                  series.add(1, sums.prefill());
                }
                return series;
              }));
      log.summed(List.copyOf(all));
    }
    if (ownPrefill) {
      all.addAll(
          repeat(TimedRuns.PREFILL, workload.prefillTokens(), sums -> List.of(sums.prefill())));
      log.summed(List.copyOf(all));
    }
    return all;
  }

  public WorkloadRuns warmUp() {
    int prompt = Math.min(workload.longestPrompt(), LONGEST_WARMUP_PROMPT);
    for (int i = 0; i < workload.warmups(); i++) {
      runs.warmUp(prompt, Math.min(workload.tokens(), LONGEST_WARMUP_OUTPUT));
    }
    return this;
  }

  private List<Series> repeat(String kind, int context, Function<RunSeries, List<Series>> sum) {
    List<TimedRuns.Taken> taken = new ArrayList<>();
    takeUpTo(workload.repeats(), kind, context, taken);
    if (straddles(sum.apply(new RunSeries(context, taken)))) {
      takeUpTo(STRADDLE_FACTOR * workload.repeats(), kind, context, taken);
    }
    return sum.apply(new RunSeries(context, taken));
  }

  private boolean straddles(List<Series> measured) {
    return measured.stream()
        .anyMatch(
            series ->
                bands.stream()
                    .anyMatch(
                        band ->
                            BandJudge.covers(band, series) && BandJudge.straddles(band, series)));
  }

  private void takeUpTo(int count, String kind, int context, List<TimedRuns.Taken> taken) {
    Progress seldom = progress.atMostEvery(Duration.ofSeconds(5));
    while (taken.size() < count
        && (taken.isEmpty() || !enough.test(taken.stream().map(TimedRuns.Taken::run).toList()))) {
      long started = System.nanoTime();
      taken.add(runs.take(kind, context, taken.size(), ask(kind, context, taken)));
      double left = Numbers.secondsSince(started) * (count - taken.size());
      if (left > 0) {
        seldom.say(
            "Context "
                + context
                + ": "
                + taken.size()
                + " of "
                + count
                + " runs; about "
                + Numbers.duration(Math.ceil(left))
                + " left");
      }
    }
  }

  private Request ask(String kind, int context, List<TimedRuns.Taken> earlier) {
    boolean decode = kind.equals(TimedRuns.DECODE);
    if (decode && workload.prefillOnce() && !earlier.isEmpty()) {
      return new Request(earlier.get(0).prompt(), workload.tokens(), true);
    }
    // A run's prompt depends on its context and repeat alone, however many runs came before it.
    int lanes = workload.contexts().size() + 1;
    int lane = decode ? workload.contexts().indexOf(context) : lanes - 1;
    return runs.fresh(
        context, earlier.size() * lanes + lane, decode ? workload.tokens() : PREFILL_RUN_OUTPUT);
  }
}
