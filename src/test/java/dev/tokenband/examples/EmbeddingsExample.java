package dev.tokenband.examples;

import dev.tokenband.Context;
import dev.tokenband.Embeddings;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import org.junit.jupiter.api.Test;

@LlamaServer(model = "${model}")
class EmbeddingsExample {
  @Test
  @Context(256)
  @Embeddings(batch = 16)
  @ExpectNoSlowerThan(binary = "${base.binary}", metrics = Metric.PREFILL)
  void indexesAsFastAsBefore() {}
}
