package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Checkup;
import dev.tokenband.Context;
import dev.tokenband.Conversation;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Receipt;
import dev.tokenband.Workload;
import dev.tokenband.internal.results.read.ResultFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** What random weights cannot show: a real vocabulary and template, and answers that end. */
@EnabledIfSystemProperty(
    named = "trained.model",
    matches = ".+",
    disabledReason = "Give -Dtrained.model=/path/to/a/chat/model.gguf.")
@LlamaServer(model = "${trained.model}", args = "${flags...:}")
class TrainedModelSuite {

  @Test
  @Context(256)
  @Workload(tokens = 64)
  @ExpectBand(min = 0.1)
  void decodes() {}

  @Test
  @Context(256)
  @Workload(tokens = 32, repeats = 2)
  @Conversation(turns = 3)
  @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.9)
  void remembersAChat() {}

  @Test
  @Context(64)
  @Workload(tokens = 512, chat = true, naturalStop = true)
  @ExpectBand(metric = Metric.TTFT_MS, max = 1e6)
  void endsAnAnswerByItself(Receipt receipt) {
    assertThat(ResultFiles.read(receipt.path()).receipt().runs())
        .anyMatch(run -> run.outputTokens() < 512);
  }

  @Test
  @Checkup
  @Workload(repeats = 1)
  void hasAProfile(Receipt receipt) {
    assertThat(receipt.warnings())
        .filteredOn(warning -> warning.startsWith("Not covered"))
        .as("many chat templates drop tools")
        .allMatch(warning -> warning.contains("with tools"));
  }
}
