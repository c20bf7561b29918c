package dev.tokenband.features.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.Conversation;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectBaseline;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.OpenAiServer;
import dev.tokenband.Stage;
import dev.tokenband.Sweep;
import dev.tokenband.Tokenband;
import dev.tokenband.Workload;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.ReadsVerdicts;
import dev.tokenband.testing.RealServer;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Chats on a real server, with its prompt cache healthy and lost. */
@NeedsServer
@ExtendWith(ReadsVerdicts.class)
class ConversationTest {
  private static final String DENSE = "synthetic:dense,width=64,layers=1";
  private static final String HYBRID = "synthetic:mtp,width=64";
  private static final String EVALUATED_AGAIN =
      "\\d{3,} of \\d{3,} tokens that the server had seen were evaluated again";

  @TempDir Path output;

  @LlamaServer(model = "${model}", args = "-t 1 -np ${slots} ${flags...}")
  @Context(256)
  @Workload(tokens = 4, repeats = 2, warmups = 0)
  @Conversation(turns = 3, messageTokens = 16, users = 2)
  static class Suite {
    @Test
    @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.9)
    @ExpectBand(metric = Metric.FOLLOW_UP_TTFT_MS, max = 1e6)
    void band() {}

    @Test
    @ExpectNoSlowerThan(args = "-t 1 -np 1", metrics = Metric.CACHE_HIT_RATE, detect = 0.3)
    void comparison() {}

    @Test
    @ExpectBand(metric = Metric.FOLLOW_UP_TTFT_MS, max = 0.001)
    void impossibleWait() {}

    @Test
    @Conversation(turns = 8, messageTokens = 16)
    @Workload(tokens = 128)
    @Concurrency(value = 2, windowSeconds = 1)
    @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.9)
    void streams() {}

    @Test
    @Context(32)
    @Workload(tokens = 2, repeats = 1, warmups = 0)
    @Conversation(turns = 120, messageTokens = 4)
    @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.99)
    void longChat() {}

    @Test
    @ExpectBaseline(file = "${baselines}", metrics = Metric.CACHE_HIT_RATE, tolerance = 0.1)
    void baseline() {}

    @Test
    @Sweep(value = @Stage("--cache-ram 64"), metric = Metric.CACHE_HIT_RATE)
    @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.9)
    void sweep() {}

    @Test
    @OpenAiServer(command = "${binary} -m ${file} -t 1 -c 2048 --port {port} ${flags...}")
    @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.9)
    void openAi() {}

    @Test
    @Conversation(turns = 1)
    void oneTurn() {}

    @Test
    @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.9)
    @Conversation(turns = 40)
    void tooLong() {}
  }

  private Gate gate(String model, String flags) {

    return new Gate(Suite.class, output)
        .set("model", model)
        .set("flags", "--seed 1 " + flags)
        .set("slots", 1);
  }

  @ParameterizedTest
  @CsvSource({
    "'" + DENSE + "', --no-cache-prompt",
    "'" + DENSE + "', --cache-ram 0",
    "'" + HYBRID + "', --ctx-checkpoints 0"
  })
  void aLostCacheFailsABandAndAComparison(String model, String flag) {
    Gate lost = gate(model, flag);
    assertThat(lost.run("band").failure())
        .startsWith("REGRESSION cache hit rate at 256: 0.0")
        .containsPattern(EVALUATED_AGAIN);
    assertThat(lost.run("comparison").failure())
        .startsWith("REGRESSION cache hit rate at 256: 0.0")
        .containsPattern("tokens seen before and evaluated again: \\d+ of \\d+ -> \\d{4,} of \\d+");
  }

  @ParameterizedTest
  @ValueSource(strings = {DENSE, HYBRID})
  void aHealthyCachePassesBoth(String model) {
    Gate.Result band = gate(model, "").run("band").passed();
    assertThat(band.receipt().runs()).hasSize(2);
    assertThat(band.file("receipt.json")).contains("median of 6 requests");
    gate(model, "").run("comparison").passed();
  }

  @Test
  void aSlowFollowUpSaysWhatTheCacheDid() {
    assertThat(gate(DENSE, "--no-cache-prompt").run("impossibleWait").failure())
        .startsWith("REGRESSION follow-up TTFT at 256: ")
        .containsPattern(EVALUATED_AGAIN);
  }

  @Test
  void streamsEachKeepAChat() {
    // Long answers from a deeper model, so that the pause between two requests does not count.
    String model = "synthetic:dense,width=128";
    gate(model, "").set("slots", 2).run("streams").passed();
    assertThat(gate(model, "--no-cache-prompt").set("slots", 2).run("streams").failure())
        .startsWith("REGRESSION cache hit rate at 256 with 2 streams: 0.00");
  }

  @Test
  void aBaselineRemembersTheHitRate() {
    Path file = output.resolve("baselines.json");
    gate(DENSE, "").set("baselines", file).set("tokenband.record", true).run("baseline").passed();
    assertThat(gate(DENSE, "--no-cache-prompt").set("baselines", file).run("baseline").failure())
        .startsWith("REGRESSION cache hit rate at 256: 0.00");
  }

  @Test
  void aSweepFindsTheFlagThatKeepsTheCache() {
    gate(DENSE, "--cache-ram 0").run("sweep").passed();
  }

  @Test
  void anOpenAiServerIsJudgedTheSame() {
    Function<String, Gate.Result> run =
        flags ->
            gate(DENSE, flags)
                .set("binary", RealServer.binary().executable())
                .set("file", RealServer.model(DENSE))
                .run("openAi");
    run.apply("").passed();
    assertThat(run.apply("--no-cache-prompt").failure()).containsPattern(EVALUATED_AGAIN);
  }

  @Test
  void singlePromptsHaveNoHitRate() {
    assertThatThrownBy(
            () ->
                Tokenband.test("filler")
                    .set("tokenband.output", output.toString())
                    .llamaServer(server -> server.model(DENSE))
                    .expectBand(band -> band.metric(Metric.CACHE_HIT_RATE).min(0.9))
                    .run())
        .hasMessageContaining("Add @Conversation or @Requests");
  }

  @Test
  void aChatOfHundredsOfMessagesFits() {
    assertThat(gate(DENSE, "").run("longChat").passed().file("receipt.json"))
        .contains("median of 120 requests");
  }

  @Test
  void aChatThatCannotBeHadIsRefused() {
    assertThat(gate(DENSE, "").run("oneTurn").error())
        .contains("@Conversation turns is 1. Give 2 or more.");
    assertThat(gate(DENSE + ",context=1024", "").run("tooLong").error())
        .contains("Turn 40 of the conversation needs at least", "the model allows 1024 tokens");
  }
}
