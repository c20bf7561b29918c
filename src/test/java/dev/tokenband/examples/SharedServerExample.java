package dev.tokenband.examples;

import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.SharedServer;
import org.junit.jupiter.api.Test;

@LlamaServer(model = "${model}", args = "-ngl 99")
@SharedServer
class SharedServerExample {

  @Test
  @Context(512)
  @ExpectBand(min = 40)
  void shallow() {}

  @Test
  @Context(32768)
  @ExpectBand(min = 25)
  void deep() {}
}
