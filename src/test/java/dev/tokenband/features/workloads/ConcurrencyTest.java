package dev.tokenband.features.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.OpenAiServer;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.openai.ServerHandles;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three streams on a real llama-server: launched, attached through the OpenAI routes, and by
 * command.
 */
@NeedsServer
class ConcurrencyTest {
  private static final String COMMAND =
      "${binary} -m ${gguf} --port {port} -t 1 -np 3 -c 3072 --metrics";

  @TempDir Path output;

  @Context(78)
  @Concurrency(value = 3, windowSeconds = 1)
  // Long enough that a late restart on a busy machine cannot underfill the window.
  @Workload(tokens = 700, prefillTokens = 200, repeats = 1, warmups = 0)
  @ExpectBand(metric = Metric.AGGREGATE_DECODE, min = 1)
  @ExpectBand(metric = Metric.PREFILL, context = 200, min = 1)
  @ExpectBand(metric = Metric.TTFT_MS, max = 60_000)
  static class ThreeStreams {
    @Test
    @LlamaServer(args = "-t 1", label = "three-slots")
    @ExpectBand(metric = Metric.PEAK_RSS_MIB, concurrency = 3, min = 1)
    @ExpectBand(min = 1e6)
    void launched() {}

    @Test
    @OpenAiServer(url = "${url}/v1", label = "three-slots")
    @ExpectBand(min = 1e6)
    void attached() {}

    @Test
    @OpenAiServer(command = COMMAND, label = "three-slots")
    @Workload(tokens = 700, prefillTokens = 200, repeats = 1, warmups = 0, chat = true)
    @ExpectBand(metric = Metric.PEAK_RSS_MIB, concurrency = 3, min = 1)
    @ExpectBand(min = 1e6)
    void byCommand() {}

    @Test
    @OpenAiServer(command = {COMMAND, "-np 1"})
    @Workload(tokens = 100, prefillTokens = 200, repeats = 1, warmups = 0)
    void queued() {}

    @Test
    @LlamaServer(args = "-t 1")
    @Concurrency(value = 1, windowSeconds = 1)
    @Workload(tokens = 700, prefillTokens = 200, repeats = 1, warmups = 0)
    @ExpectBand(metric = Metric.TTFT_MS, percentile = 99, max = 60_000)
    void tooFewSamples() {}
  }

  private Gate gate() {
    return new Gate(ThreeStreams.class, output)
        .set("binary", RealServer.binary().executable())
        .set("gguf", RealServer.model("synthetic:dense"));
  }

  private Gate.Result missesOnlyItsDecodeBand(Gate gate, String method) throws IOException {
    Gate.Result result = gate.run(method);

    assertThat(result.failure()).startsWith("REGRESSION decode at 78 with 3 streams: ");
    assertThat(result.receipt().verdicts())
        .filteredOn(verdict -> !verdict.subject().startsWith("decode"))
        .hasSizeGreaterThanOrEqualTo(3)
        .allMatch(Verdict::passed);
    Load load = result.receipt().loads().get(0);
    assertThat(load.effectiveConcurrency()).isBetween(2.94, 3.0);
    assertThat(load.errors()).isZero();
    JsonNode record = Json.MAPPER.readTree(result.file(RegistryRecord.FILE_NAME));
    assertThat(record.path("recipe_id").asText()).isEqualTo("three-slots");
    assertThat(record.path("rows")).hasSize(1);
    assertThat(record.at("/rows/0/prefill_prompt_tokens_per_stream").asInt()).isEqualTo(200);
    assertThat(result.receipt().identity()).isEqualTo(load.requests() + "/" + load.requests());
    assertThat(record.at("/rows/0/status").asText()).isIn("validated", "observed");
    assertThat(record.at("/rows/0/decode_tok_s").asDouble()).isEqualTo(load.decodeTokS());
    return result;
  }

  @Test
  void launched() throws IOException {
    TestReceipt receipt = missesOnlyItsDecodeBand(gate(), "launched").receipt();

    assertThat(receipt.setup().command()).containsSequence("--parallel", "3");
  }

  @Test
  void attached() throws IOException {
    String command =
        COMMAND
            .replace("${binary}", Words.join(List.of(RealServer.binary().executable().toString())))
            .replace(
                "${gguf}", Words.join(List.of(RealServer.model("synthetic:dense").toString())));
    try (ServerHandle handle =
        ServerHandles.launch(Words.split(command), output.resolve("attached.log"))) {
      Gate gate = gate().set("url", handle.server().endpoint().base());

      TestReceipt receipt = missesOnlyItsDecodeBand(gate, "attached").receipt();

      assertThat(receipt.setup().checks())
          .containsExactly(
              "continuous usage",
              "model list",
              "tokenizer",
              "cached tokens",
              "server clock",
              "queue length");
      assertThat(handle.server().process().orElseThrow().onExit()).isNotDone();
    }
  }

  @Test
  void byCommand() throws IOException {
    TestReceipt receipt = missesOnlyItsDecodeBand(gate(), "byCommand").receipt();

    assertThat(ProcessHandle.of(receipt.innerPid())).isEmpty();
  }

  @Test
  void aServerWithTooFewSlotsIsCapacityLimitedAndVoid() {
    Gate.Result result = gate().run("queued");

    assertThat(result.error()).startsWith("VOID").contains("capacity limited");
    assertThat(result.receipt().loads().get(0).capacityLimited()).isTrue();
    assertThat(result.file(RegistryRecord.FILE_NAME)).contains("\"underfilled\": true");
  }

  @Test
  void aPercentileFromTooFewSamplesIsVoid() {
    assertThat(gate().run("tooFewSamples").error())
        .startsWith("VOID p99 TTFT at 78")
        .contains("needs 500");
  }
}
