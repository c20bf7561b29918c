package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Stage;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.testing.Paced;
import dev.tokenband.testing.Scripts;
import java.nio.file.Path;
import java.util.List;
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

  private static final double QUICK_STEP_MS = 1.5;

  @TempDir Path folder;

  @Test
  void aPassTakesFiveMinutesAtTheFullPace() {
    List<PacedRun> runs =
        PacedRun.repeat(
            "pass, full pace", FULL_RUNS, folder, 20, 25, (paced, number) -> comparison(paced, 1));

    assertThat(runs).allMatch(run -> run.receipt().outcome() == Outcome.PASS);
    assertThat(PacedRun.median(runs, PacedRun::loads)).isLessThanOrEqualTo(6);
    assertThat(PacedRun.median(runs, PacedRun::seconds)).isLessThanOrEqualTo(300);
  }

  @Test
  void aPassTakesSixLoads() {
    List<PacedRun> runs =
        PacedRun.repeat(
            "pass",
            RUNS,
            folder,
            PacedRun.QUICK_LOAD_SECONDS,
            QUICK_STEP_MS,
            (paced, number) -> comparison(paced, 1));

    assertThat(runs).allMatch(run -> run.receipt().outcome() == Outcome.PASS);
    assertThat(PacedRun.median(runs, PacedRun::loads)).isLessThanOrEqualTo(6);
  }

  @Test
  void aRegressionOfATenthTakesEight() {
    List<PacedRun> runs =
        PacedRun.repeat(
            "regression",
            RUNS,
            folder,
            PacedRun.QUICK_LOAD_SECONDS,
            QUICK_STEP_MS,
            (paced, number) -> comparison(paced, 1.1));

    assertThat(runs).allMatch(run -> run.receipt().outcome() == Outcome.REGRESSION);
    assertThat(PacedRun.median(runs, PacedRun::loads)).isLessThanOrEqualTo(8);
  }

  /** Three stages of four. Another candidate is the faster one in each run. */
  @Test
  void aSweepOfTwelveFindsAGainOfEightPercentWithinThirtyLoads() {
    List<PacedRun> runs =
        PacedRun.repeat(
            "sweep", RUNS, folder, PacedRun.QUICK_LOAD_SECONDS, QUICK_STEP_MS, this::sweep);

    long found =
        IntStream.range(0, RUNS)
            .filter(
                i ->
                    runs.get(i).loads() <= 30
                        && String.valueOf(runs.get(i).receipt().sweep().winner())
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
}
