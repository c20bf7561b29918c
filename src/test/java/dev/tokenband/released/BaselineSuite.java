package dev.tokenband.released;

import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.ExpectBaseline;
import dev.tokenband.Fenced;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.OpenAiServer;
import dev.tokenband.Workload;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/**
 * The tests whose baselines 0.1.0 recorded. Names and annotations make up the stored keys, so do
 * not change them. The tolerance is too wide for any machine to miss.
 */
@LlamaServer(model = "synthetic:tiny", args = "-t 1")
@ExpectBaseline(file = "${file}", tolerance = 0.999)
class BaselineSuite {
  /** Values that two JSON writers might spell differently. The server ignores the second field. */
  private static final String REQUEST =
      """
      {"top_p": 0.950, "extraField": {"z": [1, 1.0, 1e-7, 2.5E10, 12345678901234567890, null],
      "a": "\\u00e9\\ud83d\\ude00 \\u001f\\n\\"\\\\/<", "empty": {}}, "min_keep": 0}
      """;

  @Test
  void defaults() {}

  @Test
  @Context({96, 64})
  @Fenced(cpus = "0")
  @Workload(
      tokens = 24,
      repeats = 2,
      warmups = 0,
      prefillTokens = 32,
      prefillOnce = true,
      corpus = "${corpus}",
      request = REQUEST)
  void manyAttributes() {}

  @RepeatedTest(1)
  @Context(64)
  @Workload(tokens = 24, repeats = 1, chat = true)
  void repeatedChat() {}

  @Test
  @Context(32)
  @Workload(tokens = 1024)
  @Concurrency(
      value = {2, 1},
      windowSeconds = 1)
  @ExpectBaseline(file = "${file}", tolerance = 0.999, metrics = Metric.AGGREGATE_DECODE)
  void streams() {}

  @Test
  @OpenAiServer(command = "${binary} -m ${gguf} --alias tiny --port {port} -t 1")
  @Context(64)
  @Workload(tokens = 24, repeats = 1, warmups = 0)
  void openAi() {}
}
