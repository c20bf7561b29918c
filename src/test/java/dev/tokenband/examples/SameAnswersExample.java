package dev.tokenband.examples;

import dev.tokenband.Context;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectSameAnswers;
import dev.tokenband.LlamaServer;
import org.junit.jupiter.api.Test;

@LlamaServer(model = "${model}", args = "-fa on -ctk q8_0 -ctv q8_0")
class SameAnswersExample {
  @Test
  @Context(8192)
  @ExpectNoSlowerThan(args = "-fa on")
  @ExpectSameAnswers
  void theSmallerCacheCostsNothing() {}
}
