package dev.tokenband.features.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.RealVocabularies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An honest server is never voided, and every run is what the workload declares. */
@NeedsServer
class WorkloadTest {
  // Byte tokens for the two halves of é, which the grammar then alternates.
  private static final String MULTI_BYTE =
      "{\"grammar\": \"root ::= \\\"é\\\"+\", \"logit_bias\": [[198, 50], [172, 50]]}";

  private static final String LARGE = "synthetic:dense,width=1024,layers=8";

  @TempDir Path output;

  @LlamaServer(model = "${model:synthetic:tiny}", args = "-t 1")
  @Context({33, 300})
  static class Suite {
    @Test
    @Workload(tokens = 256, repeats = 2)
    void plain() {}

    @Test
    @Context(300)
    @Workload(tokens = 256, repeats = 2, chat = true)
    void chat() {}

    @Test
    @Context(300)
    @Workload(tokens = 256, prefillOnce = true)
    void prefillOnce() {}

    @Test
    @Context(50)
    @Workload(tokens = 256, repeats = 1, warmups = 2, prefillTokens = 700)
    @ExpectBand(metric = Metric.PREFILL, context = 700, min = 0.01)
    void ownPrefill() {}

    @Test
    @Workload(tokens = 256, repeats = 2, corpus = "${corpus}")
    void corpus() {}

    @Test
    @Context(50)
    @Workload(tokens = 257, repeats = 1, request = "${request}")
    void request() {}

    @Test
    @Context(3)
    @Workload(chat = true)
    void shorterThanTemplate() {}

    @Test
    @Context(50)
    @Workload(tokens = 256, repeats = 1)
    void ceiling() {}

    @Test
    @LlamaServer(model = LARGE, args = "-t 1")
    @Context(50)
    @Workload(tokens = 16, repeats = 1, warmups = 0)
    void pastTheCache() {}
  }

  private Gate gate() {
    return new Gate(Suite.class, output);
  }

  private static List<Run> judged(Gate.Result result) {
    return result.passed().receipt().runs().stream()
        .filter(run -> run.status().equals("ok"))
        .toList();
  }

  private static List<JsonNode> rawRows(Gate.Result result) throws IOException {
    return Json.MAPPER
        .readerFor(JsonNode.class)
        .<JsonNode>readValues(result.file("inner-rows.jsonl"))
        .readAll();
  }

  @Test
  void everyRunHasAPromptOfItsOwnWithTheExactLength() {
    Gate.Result result = gate().run("plain");

    List<Run> runs = judged(result);
    assertThat(runs).extracting(Run::promptTokens).containsExactly(33, 33, 300, 300);
    assertThat(runs).extracting(Run::promptSha256).doesNotHaveDuplicates();
    assertThat(runs).allMatch(run -> run.outputTokens() == 256 && run.recount() > 0);
    assertThat(result.receipt().runs().get(0).recountBy()).isEqualTo("llama-tokenize");
    assertThat(result.receipt().identity()).matches("(\\d+)/\\1");
  }

  @Test
  void promptsAreTheSameFromOneStartToTheNext() {
    String first = gate().run("plain").receipt().runs().get(0).promptSha256();

    assertThat(gate().run("plain").receipt().runs().get(0).promptSha256()).isEqualTo(first);
  }

  @ParameterizedTest
  @CsvSource({
    "GPT2, plain",
    "GPT2, chat",
    "GPT2, prefillOnce",
    "LLAMA, plain",
    "LLAMA, chat",
    "LLAMA, prefillOnce"
  })
  void realVocabulariesVerify(RealVocabularies vocabulary, String method) {
    assertThat(judged(gate().set("model", vocabulary.model()).run(method)))
        .extracting(Run::promptTokens)
        .contains(300);
  }

  @Test
  void aChatTemplateCountsTowardsTheContext() {
    assertThat(judged(gate().run("chat"))).extracting(Run::promptTokens).containsExactly(300, 300);
    assertThat(gate().run("shorterThanTemplate").error())
        .contains("shorter than the model's chat template");
  }

  @ParameterizedTest
  @ValueSource(strings = {"synthetic:tiny", "synthetic:moe", "synthetic:mtp"})
  void prefillOnceRepeatsOnlyTheDecoding(String model) {
    List<Run> runs = judged(gate().set("model", model).run("prefillOnce"));

    assertThat(runs)
        .hasSize(3)
        .allMatch(run -> run.promptSha256().equals(runs.get(0).promptSha256()));
    assertThat(runs).extracting(run -> run.ttftMs() != null).containsExactly(true, false, false);
  }

  @Test
  void prefillCanHaveARunOfItsOwnAndWarmupsAreDiscarded() throws IOException {
    Gate.Result result = gate().run("ownPrefill");

    assertThat(judged(result))
        .extracting(Run::kind, Run::promptTokens)
        .containsExactly(tuple("decode", 50), tuple("prefill", 700));
    assertThat(rawRows(result))
        .filteredOn(row -> row.get("kind").asText().equals("warmup"))
        .hasSize(2);
  }

  @Test
  void aCorpusInAnyScriptGivesOtherPromptsOfTheSameLength() throws IOException {
    Path corpus =
        Files.writeString(output.resolve("corpus.txt"), "量子の話 😀 <s> naïve </s> Привет мир. ");
    String builtIn = gate().run("plain").receipt().runs().get(0).promptSha256();

    List<Run> runs = judged(gate().set("corpus", corpus).run("corpus"));

    assertThat(runs).extracting(Run::promptTokens).containsExactly(33, 33, 300, 300);
    assertThat(runs).extracting(Run::promptSha256).doesNotHaveDuplicates().doesNotContain(builtIn);
  }

  @Test
  void multiByteOutputVerifiesAlthoughItsStreamLacksIds() throws IOException {
    Gate.Result result = gate().set("request", MULTI_BYTE).run("request");

    assertThat(judged(result)).hasSize(1);
    JsonNode row = rawRows(result).get(1);
    assertThat(row.get("text").asText()).startsWith("éé");
    assertThat(row.get("ids").size()).isLessThan(257);
  }

  @Test
  void aRequestFieldThatEndsTheRunEarlyIsVoid() {
    assertThat(gate().set("request", "{\"stop\": [\" \"]}").run("request").error())
        .contains("COUNT-UNVERIFIED");
  }

  @Test
  void bandwidthGivesACeilingOnlyToAModelPastTheCache() {
    Long cache = Machines.describe().cpuCacheBytes();
    assumeTrue(
        cache != null && cache > 2 << 20 && cache < 80 << 20, "needs a CPU cache of a usual size");

    assertThat(gate().set("tokenband.bandwidth", "0.001").run("ceiling").passed().printed())
        .doesNotContain("of the ceiling");
    assertThat(gate().set("tokenband.bandwidth", "0.001").run("pastTheCache").error())
        .startsWith("VOID decode at 50")
        .contains("tokenband.bandwidth");
    Gate.Result roomy = gate().set("tokenband.bandwidth", "5000").run("pastTheCache").passed();
    assertThat(roomy.printed()).contains("% of the ceiling");
    assertThat(roomy.receipt().series().get(0).ceiling())
        .isCloseTo(5e12 / RealServer.model(LARGE).toFile().length(), withinPercentage(5));
  }
}
