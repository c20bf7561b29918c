package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Stage;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.frontend.builder.DefinitionReader;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.testing.Paced;
import dev.tokenband.testing.Scripts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Loads and time to a verdict on the paced server, of which only one fits. The counts are taken at
 * a quicker pace, whose loads are still dear. {@code -Druns=N} and {@code -Dfull.runs=N} set how
 * often.
 */
class PacedBenchmark {
  private static final int RUNS = Integer.getInteger("runs", 10);
  private static final int FULL_RUNS = Integer.getInteger("full.runs", 3);
  private static final double QUICK_LOAD_SECONDS = 2.8;
  private static final double QUICK_STEP_MS = 1.5;

  @TempDir Path folder;

  private record Ended(TestReceipt receipt, int loads, double seconds) {}

  @Test
  void aPassTakesFiveMinutesAtTheFullPace() {
    List<Ended> runs =
        run("pass, full pace", FULL_RUNS, 20, 25, (paced, number) -> comparison(paced, 1));

    assertThat(runs).allMatch(run -> run.receipt.outcome() == Outcome.PASS);
    assertThat(median(runs, Ended::loads)).isLessThanOrEqualTo(6);
    assertThat(median(runs, Ended::seconds)).isLessThanOrEqualTo(300);
  }

  @Test
  void aPassTakesSixLoads() {
    List<Ended> runs =
        run(
            "pass",
            RUNS,
            QUICK_LOAD_SECONDS,
            QUICK_STEP_MS,
            (paced, number) -> comparison(paced, 1));

    assertThat(runs).allMatch(run -> run.receipt.outcome() == Outcome.PASS);
    assertThat(median(runs, Ended::loads)).isLessThanOrEqualTo(6);
  }

  @Test
  void aRegressionOfATenthTakesEight() {
    List<Ended> runs =
        run(
            "regression",
            RUNS,
            QUICK_LOAD_SECONDS,
            QUICK_STEP_MS,
            (paced, number) -> comparison(paced, 1.1));

    assertThat(runs).allMatch(run -> run.receipt.outcome() == Outcome.REGRESSION);
    assertThat(median(runs, Ended::loads)).isLessThanOrEqualTo(8);
  }

  /** Three stages of four. Another candidate is the faster one in each run. */
  @Test
  void aSweepOfTwelveFindsAGainOfEightPercentWithinThirtyLoads() {
    List<Ended> runs = run("sweep", RUNS, QUICK_LOAD_SECONDS, QUICK_STEP_MS, this::sweep);

    long found =
        IntStream.range(0, RUNS)
            .filter(
                i ->
                    runs.get(i).loads <= 30
                        && String.valueOf(runs.get(i).receipt.sweep().winner())
                            .contains(candidate(fasterIn(i))))
            .count();
    System.out.println("Found within 30 loads: " + found + " of " + RUNS);
    assertThat(found).isGreaterThanOrEqualTo(RUNS - RUNS / 10);
  }

  private static Tokenband comparison(Paced paced, double factor) {
    return Tokenband.test("paced")
        .llamaServer(
            server ->
                server
                    .release(Binaries.DEFAULT_RELEASE)
                    .model(Paced.MODEL)
                    .args("-t 1")
                    .env(paced.env(factor)))
        .context(4096)
        .expectNoSlowerThan(reference -> reference.env(paced.env(1)));
  }

  private static int fasterIn(int run) {
    return 5 * run % 12;
  }

  /** Flags that change nothing by themselves. */
  private static String candidate(int number) {
    return List.of("--timeout", "--poll", "--keep").get(number / 4) + " " + (90 + number % 4);
  }

  private Tokenband sweep(Paced paced, int run) {
    String script =
        "case \"$*\" in *'%s'*) export PACED_STEP_MS=%s ;; esac\nexec \"$real\" \"$@\""
            .formatted(candidate(fasterIn(run)), paced.stepMs() / 1.08);
    Path binary = Scripts.wrapper(Disk.folderOf(paced.card()), script);
    Stage[] stages =
        IntStream.range(0, 3)
            .mapToObj(
                stage ->
                    Tokenband.stage(
                        IntStream.range(4 * stage, 4 * stage + 4)
                            .mapToObj(PacedBenchmark::candidate)
                            .toArray(String[]::new)))
            .toArray(Stage[]::new);
    return Tokenband.test("paced")
        .llamaServer(
            server ->
                server.binary(binary.toString()).model(Paced.MODEL).args("-t 1").env(paced.env(1)))
        .context(4096)
        .sweep(sweep -> sweep.value(stages));
  }

  private List<Ended> run(
      String name,
      int count,
      double loadSeconds,
      double stepMs,
      BiFunction<Paced, Integer, Tokenband> test) {
    List<Ended> runs = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      Path own = Disk.createFolder(folder.resolve("run-" + number));
      Paced paced = new Paced(own.resolve("card"), loadSeconds, stepMs);
      TestDefinition defined =
          new DefinitionReader(
                  test.apply(paced, number).declaration(),
                  Settings.from(Map.of(Settings.OUTPUT, own.toString())),
                  Placeholders.none())
              .read(secrets -> new TestIdentity("paced", "", own.resolve("test"), ""), false);
      long began = System.nanoTime();
      TestReceipt receipt = Runner.run(defined, Progress.SILENT).receipt();
      Ended ended = new Ended(receipt, paced.loads(), Numbers.secondsSince(began));
      System.out.printf(
          "%s: %s after %d loads and %.0f s. %s%n",
          name,
          receipt.outcome(),
          ended.loads,
          ended.seconds,
          receipt.error() != null
              ? receipt.error()
              : receipt.verdicts().stream().map(Verdict::firstLine).toList());
      runs.add(ended);
    }
    return runs;
  }

  private static double median(List<Ended> runs, ToDoubleFunction<Ended> figure) {
    return Samples.median(runs.stream().map(figure::applyAsDouble).toList());
  }
}
