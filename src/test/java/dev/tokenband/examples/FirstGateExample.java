package dev.tokenband.examples;

import static dev.tokenband.TokenbandAssertions.assertThat;

import dev.tokenband.Checkup;
import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.Receipt;
import org.junit.jupiter.api.Test;

/** The examples of the README and of docs/annotations.md. */
final class FirstGateExample {
  private FirstGateExample() {}

  static final class Readme {
    private Readme() {}

    @LlamaServer(binary = "${new}", model = "${model}", args = "-ngl 99")
    static class ServerSpeedTest {

      @Test
      @Context(4096)
      @ExpectBand({31, 59})
      void decodesAt31To59TokensASecond() {}

      @Test
      @Checkup
      @ExpectNoSlowerThan(binary = "${old}", explain = true)
      void theUpgradeMadeNothingWorse() {}
    }
  }

  @LlamaServer
  static class Methods {
    @Test
    @Context({4096, 32768})
    @ExpectBand(context = 4096, min = 31, max = 59, floor = 15, ceiling = 127.8)
    void holdsUpAtDepth(Receipt receipt) {
      assertThat(receipt).refusedDraftHead().decodeAt(32768).isGreaterThan(20);
    }
  }
}
