package dev.tokenband.features.bands;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectBaseline;
import dev.tokenband.LlamaServer;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Recording and judging on the real server. The planted slowdown is far beyond any noise. */
@NeedsServer
class BaselineGateTest {
  @TempDir Path folder;

  @LlamaServer(model = "${model:synthetic:tiny}", args = "-t 1 -ctk ${keys:f16}")
  @Context(64)
  @Workload(tokens = 256, repeats = 1)
  static class Suite {
    @Test
    @ExpectBaseline(file = "${file}", tolerance = 0.999)
    void tolerant() {}

    @Test
    @ExpectBaseline(file = "${file}")
    void byInterval() {}

    @Test
    @ExpectBaseline(file = "${file}")
    @ExpectBand(min = 1e9)
    void missesItsBand() {}

    @Test
    @ExpectBaseline(file = "${file}")
    void failsInItsMethod() {
      throw new AssertionError("wrong answer");
    }

    @Test
    void source() {}
  }

  private Path file() {
    return folder.resolve("baselines.json");
  }

  private Gate gate() {
    return new Gate(Suite.class, folder.resolve("out")).set("file", file());
  }

  @Test
  void withoutAnEntryItIsVoidAndGivesTheCommand() {
    assertThat(gate().run("byInterval").error())
        .startsWith("VOID baseline")
        .contains("-Dtokenband.record=true");
    assertThat(file()).doesNotExist();
  }

  @Test
  void anOrdinaryRunIsJudgedAndLeavesTheFileAlone() throws IOException {
    gate().set("tokenband.record", true).run("tolerant").passed();
    String recorded = Files.readString(file());

    assertThat(gate().run("tolerant").passed().receipt().verdicts())
        .extracting(Verdict::subject)
        .containsExactly("decode at 64");
    assertThat(file()).hasContent(recorded);
  }

  @Test
  void aRegressionSaysWhatDiffers() throws IOException {
    Gate.Result recording = gate().set("tokenband.record", true).run("byInterval").passed();
    assertThat(recording.printed()).contains("@ExpectBand(", "Recorded 8 starts");
    JsonNode entries = Json.MAPPER.readTree(file().toFile());
    ArrayNode starts = (ArrayNode) entries.findValue("starts");
    assertThat(starts).hasSize(8);
    IntStream.range(0, 8).forEach(i -> starts.set(i, 1e9 + i));
    Files.writeString(file(), entries.toString());

    assertThat(gate().set("keys", "f32").run("byInterval").failure())
        .startsWith("REGRESSION decode at 64")
        .contains("likeliest cause first", "f16", "f32");
  }

  @Test
  void aTestThatMissesSomethingElseRecordsNothing() {
    assertThat(gate().set("tokenband.record", true).run("missesItsBand").failure())
        .contains("not recorded");
    assertThat(gate().set("tokenband.record", true).run("failsInItsMethod").failure())
        .isEqualTo("wrong answer");
    assertThat(file()).doesNotExist();
  }

  @Test
  void aReceiptServesAsABaselineGivenATolerance() throws IOException {
    Files.copy(gate().run("source").passed().folder().resolve("receipt.json"), file());

    gate().run("tolerant").passed();
    assertThat(gate().run("byInterval").error()).contains("Add a tolerance");
  }
}
