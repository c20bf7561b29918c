package dev.tokenband.examples;

import dev.tokenband.Checkup;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import org.junit.jupiter.api.Test;

@LlamaServer(binary = "build/bin/llama-server", model = "${model}")
class CheckupExample {
  @Test
  @Checkup
  @ExpectNoSlowerThan(binary = "${base.binary}")
  void nothingGotWorse() {}
}
