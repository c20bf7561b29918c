package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Tokenband;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.testing.Paced;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The check-up on the paced server with 16 slots. The faults are planted at a quicker pace, at the
 * same sizes. {@code -Druns=N} and {@code -Dfull.runs=N} set how often.
 */
class PacedCheckupBenchmark {
  private static final int RUNS = Integer.getInteger("runs", 10);
  private static final int FULL_RUNS = Integer.getInteger("full.runs", 3);

  @TempDir Path folder;

  @Test
  void anUnchangedServerPassesAtRealSizesInEightLoadsAndMinutes() {
    List<PacedRun> runs =
        PacedRun.repeat(
            "check-up, full pace", FULL_RUNS, folder, 20, 25, (paced, number) -> checkup(paced));

    assertThat(runs)
        .allMatch(
            run ->
                run.firstLine()
                    .matches("PASS .*a depth of 8192, answers of 512 tokens and 16 streams.*"));
    assertThat(PacedRun.median(runs, PacedRun::loads)).isLessThanOrEqualTo(8);
    assertThat(PacedRun.median(runs, PacedRun::seconds)).isLessThanOrEqualTo(480);
  }

  @Test
  void contextSetsTheDepth() {
    List<PacedRun> runs =
        PacedRun.repeat(
            "check-up at 32768",
            1,
            folder,
            PacedRun.QUICK_LOAD_SECONDS,
            5,
            (paced, number) ->
                checkup(paced, "PACED_FAULT_FACTOR=1.25", "PACED_FAULT_DEPTH=30000")
                    .checkup(parts -> parts.only("depth"))
                    .context(32768));

    assertThat(runs.get(0).firstLine())
        .startsWith("REGRESSION check-up: at depth (decode at 32768)");
  }

  /** Steps that take a quarter longer lose a fifth of the speed. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "PACED_FAULT_DEPTH=6000        | at depth (decode at 8192)",
        "PACED_FAULT_ANSWER_TOKENS=300 | long answers (decode at 320)",
        "PACED_FAULT_STREAMS=8         | with 16 streams)"
      })
  void aFaultThatNeedsRealSizesIsCaughtAndNamed(String fault, String named) {
    List<PacedRun> runs =
        PacedRun.repeat(
            fault,
            RUNS,
            folder,
            PacedRun.QUICK_LOAD_SECONDS,
            4,
            (paced, number) -> checkup(paced, "PACED_FAULT_FACTOR=1.25", fault).context(8192));

    assertThat(runs)
        .filteredOn(
            run -> run.firstLine().startsWith("REGRESSION") && run.firstLine().contains(named))
        .hasSizeGreaterThanOrEqualTo(RUNS - RUNS / 10);
  }

  private static Tokenband checkup(Paced paced, String... fault) {
    return Tokenband.test("paced")
        .llamaServer(
            server ->
                server
                    .release(Binaries.DEFAULT_RELEASE)
                    .model(Paced.MODEL)
                    .args("-t 1 -np 16")
                    .env(
                        Stream.concat(Stream.of(paced.env(1)), Stream.of(fault))
                            .toArray(String[]::new)))
        .checkup(parts -> {})
        .expectNoSlowerThan(reference -> reference.env(paced.env(1)));
  }
}
