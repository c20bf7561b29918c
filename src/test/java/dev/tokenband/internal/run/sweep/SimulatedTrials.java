package dev.tokenband.internal.run.sweep;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.SweepPlan;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.DoublePredicate;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A machine of made-up timings, with a clock of its own. It notes each start. */
final class SimulatedTrials implements TrialRunner {
  final List<String> starts = new ArrayList<>();
  final List<String> duels = new ArrayList<>();
  final List<String> said = new ArrayList<>();
  final List<SweepRecord> written = new ArrayList<>();
  Metric metric = Metric.DECODE;
  double trialS = 10;
  double loadS;
  double nowS;
  int budgetSeconds;
  final List<Double> duelBudgets = new ArrayList<>();

  /** Tokens a second for the flags, now; 0 is a crash. */
  ToDoubleFunction<String> speed;

  ToDoubleFunction<String> vramMib = flags -> 5000;
  Supplier<FreeMemory> memory = () -> new FreeMemory(30_000, Map.of(0, 400L));
  Function<String, @Nullable Verdict> miss = flags -> null;
  @Nullable String disturbance;
  Function<String, SweepRecord.@Nullable AnswerCost> answers = flags -> null;

  /** The factor on the speed of a single start. */
  DoubleSupplier luck = () -> 1;

  SimulatedTrials(ToDoubleFunction<String> speed) {
    this.speed = speed;
  }

  /** The speed of the first entry that the flags contain, or else 100. */
  static ToDoubleFunction<String> speeds(Object... flagsThenSpeed) {
    return flags -> {
      for (int i = 0; i < flagsThenSpeed.length; i += 2) {
        if (flags.contains((String) flagsThenSpeed[i])) {
          return ((Number) flagsThenSpeed[i + 1]).doubleValue();
        }
      }
      return 100;
    };
  }

  /** Each stage is its candidates, with | between them. */
  SweepResult sweep(String start, String... stages) {
    return sweep(this, start, stages);
  }

  SweepResult sweep(TrialRunner through, String start, String... stages) {
    List<List<SweepPlan.Candidate>> candidates =
        Stream.of(stages)
            .map(
                stage ->
                    Stream.of(stage.split("\\|", -1))
                        .map(Words::split)
                        .map(SweepPlan.Candidate::new)
                        .toList())
            .toList();
    SweepPlan plan = new SweepPlan(candidates, metric, budgetSeconds);
    return new Search(
            plan, HelpTexts.CURRENT.editor(), through, Secrets.NONE, said::add, written::add)
        .run(Words.split(start));
  }

  @Override
  public Trial measure(int row, List<String> flags, DoublePredicate hopeless) {
    String line = String.join(" ", flags);
    starts.add(line);
    nowS += trialS;
    double rate = speed.applyAsDouble(line) * luck.getAsDouble();
    if (rate == 0) {
      return Trial.failed("out of memory", trialS);
    }
    double value = metric.higherIsBetter() ? rate : 1000 / rate;
    List<Double> samples = Collections.nCopies(hopeless.test(value) ? 1 : 3, value);
    return new Trial(
        samples,
        900.0,
        vramMib.applyAsDouble(line),
        null,
        miss.apply(line),
        List.of(),
        disturbance,
        trialS,
        loadS,
        null,
        answers.apply(line));
  }

  @Override
  public CandidateComparison compare(
      int row,
      List<String> challenger,
      List<String> incumbent,
      boolean mayDrop,
      double budgetSeconds) {
    String line = String.join(" ", challenger);
    duels.add(line);
    duelBudgets.add(budgetSeconds);
    nowS += trialS;
    if (speed.applyAsDouble(String.join(" ", incumbent)) == 0) {
      return CandidateComparison.incumbentFailed("out of memory", trialS);
    }
    double gain = speed.applyAsDouble(line) / speed.applyAsDouble(String.join(" ", incumbent)) - 1;
    RowStatus status =
        Math.abs(gain) < 0.02 ? RowStatus.TIED : gain > 0 ? RowStatus.WON : RowStatus.LOST;
    return new CandidateComparison(status, gain, gain - 0.02, gain + 0.02, null, trialS);
  }

  @Override
  public FreeMemory memory() {
    return memory.get();
  }

  @Override
  public void pause(double seconds) {
    nowS += seconds;
  }

  /** Such as "-t 4 won", for every row that is not a steady control. */
  static List<String> outcomes(SweepResult result) {
    return result.record().rows().stream()
        .filter(row -> !row.status().equals("steady"))
        .map(row -> row.label() + " " + row.status())
        .toList();
  }
}
