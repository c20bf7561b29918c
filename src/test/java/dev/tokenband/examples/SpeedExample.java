package dev.tokenband.examples;

import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import org.junit.jupiter.api.Test;

/** The test of docs/guides/first-gate.md. */
@LlamaServer(args = "-ngl 99")
class SpeedExample {

  @Test
  @Context(512)
  @ExpectBand(range = "${band:1..}")
  void decode() {}
}
