package dev.tokenband.examples;

import dev.tokenband.Context;
import dev.tokenband.Conversation;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Requests;
import dev.tokenband.Workload;
import org.junit.jupiter.api.Test;

/** The examples of docs/traffic.md. */
@LlamaServer(model = "${model}")
class TrafficExample {
  @Test
  @Context(8192)
  @Conversation(turns = 4, users = 2)
  @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.9)
  void remembersTheChat() {}

  @Test
  @Workload(request = "{\"json_schema\": {\"type\": \"array\", \"minItems\": 100}}")
  @ExpectNoSlowerThan(request = "", detect = 0.2)
  void aSchemaIsCheap() {}

  @Test
  @Requests(file = "traffic/chats.jsonl", limit = 200)
  @ExpectBand(metric = Metric.TTFT_MS, percentile = 95, max = 500)
  void answersOurUsers() {}
}
