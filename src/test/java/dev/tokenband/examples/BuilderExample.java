package dev.tokenband.examples;

import dev.tokenband.Tokenband;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class BuilderExample {
  private final String url = System.getProperty("url");

  @TestFactory
  Stream<DynamicTest> decode() {
    return Stream.of(512, 4096)
        .map(context -> DynamicTest.dynamicTest("at " + context, () -> gateAt(context).verify()));
  }

  private Tokenband gateAt(int context) {
    return Tokenband.test("decodeAt" + context)
        .openAiServer(server -> server.url(url))
        .context(context)
        .expectBand(31, 59);
  }
}
