package dev.tokenband.features.servers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.LyingRelay;
import dev.tokenband.testing.LyingRelay.Lie;
import dev.tokenband.testing.NeedsServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real server behind a relay that lies or breaks from the second run on. */
@NeedsServer
class LyingServerTest {
  @TempDir Path folder;

  static class Suite {
    @Test
    @LlamaServer(model = "synthetic:tiny", args = "-t 1")
    @Context(100)
    @Workload(tokens = 20, repeats = 2)
    @ExpectBand(min = 0.001)
    void banded() {}

    @Test
    @LlamaServer(model = "synthetic:tiny", args = "-t 1")
    @Context(100)
    @Workload(tokens = 20, repeats = 2)
    void withoutBand() {}

    @Test
    @LlamaServer(model = "synthetic:tiny", args = "-t 1", startupSeconds = 6)
    @Context(100)
    @Workload(tokens = 20, repeats = 2)
    void impatient() {}
  }

  private Gate behind(Lie lie) {
    return new Gate(Suite.class, folder.resolve("out"))
        .set("tokenband.binary", LyingRelay.script(folder, lie));
  }

  @Test
  void aSlowButHonestServerPasses() {
    behind(Lie.SLOW_BUT_HONEST).run("banded").passed();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SLOW_AND_OVERSTATES_DECODE  | CLOCK    | decoding took
          SLOW_AND_OVERSTATES_PREFILL | CLOCK    | prefill took
          BUFFERS                     | CLOCK    | decoding took
          OVERSTATES_TIMINGS_COUNT    | COUNT    | reported 22 tokens, but 20 were asked for
          DROPS_EVERY_TENTH_TOKEN     | COUNT    | do not detokenize to the text
          CHANGES_THE_TEXT            | COUNT    | do not detokenize to the text
          STOPS_EARLY                 | COUNT    | reported 19 tokens, but 20 were asked for
          STOPS_EARLY_AND_CLAIMS_ALL  | COUNT    | stopped after 10 of 20 tokens
          SERVES_FROM_CACHE           | IDENTITY | evaluated 1 of 100 prompt tokens
          TRUNCATES_PROMPT            | IDENTITY | saw 99 prompt tokens, but 100 were sent
          SWAPS_PROMPT                | IDENTITY | echoed another prompt
          ANSWERS_AS_ANOTHER_SERVER   | IDENTITY | not from the server that was started
          """)
  void aLieIsVoidAndItsRateWithheld(Lie lie, String check, String why) {
    Gate.Result result = behind(lie).run("banded");

    assertThat(result.error()).startsWith("VOID decode at 100: ").contains(why);
    List<Run> runs = result.receipt().runs();
    Run last = runs.get(runs.size() - 1);
    assertThat(last.decode()).startsWith("withheld (" + check + "-UNVERIFIED): ");
    assertThat(last.decodeTokS()).isNull();
    assertThat(result.file("inner-rows.jsonl"))
        .contains(last.promptSha256())
        .contains("-UNVERIFIED");
  }

  @Test
  void anUnverifiedRunIsVoidWithoutABandToo() {
    assertThat(behind(Lie.STOPS_EARLY).run("withoutBand").error())
        .startsWith("VOID decode at 100: ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ERROR_UNDER_200      | banded    | error under status 200 (Compute error.)
          ENDS_WITHOUT_CLOSING | banded    | ended its stream after 10 tokens
          DIES_IN_PREFILL      | banded    | CUDA error: out of memory
          DIES_MID_STREAM      | banded    | was ended by SIGABRT during the test
          HANGS_IN_PREFILL     | impatient | stalled: nothing useful arrived for 6 s
          HANGS_MID_STREAM     | impatient | stalled: nothing useful arrived for 6 s
          """)
  void aFaultIsAnErrorThatKeepsTheFinishedRun(Lie lie, String method, String cause) {
    Gate.Result result = behind(lie).set("tokenband.void", "skip").run(method);

    assertThat(result.error()).contains(cause);
    TestReceipt receipt = result.receipt();
    assertThat(receipt.outcome()).isEqualTo(Outcome.ERROR);
    assertThat(receipt.lastPhase()).isEqualTo("measuring");
    assertThat(receipt.runs()).isNotEmpty();
    assertThat(ProcessHandle.of(receipt.innerPid())).isEmpty();
  }
}
