package com.example;

import static dev.tokenband.TokenbandAssertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Receipt;
import dev.tokenband.Results;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

@LlamaServer(release = "9222", model = "synthetic:tiny", args = "-t 1")
@Context(64)
class SpeedTest {

  @Test
  @ExpectBand(min = 0.01)
  void passes(Receipt receipt) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    assertEquals(15, mapper.version().getMinorVersion());
    assertEquals(15, mapper.getFactory().version().getMinorVersion());
    assertThat(Results.read(receipt.path())).decodeAt(64).isGreaterThan(0.01);

    String kind = mapper.readTree(receipt.path().toFile()).path("kind").asText();
    LoggerFactory.getLogger(SpeedTest.class).info("measured a {}", kind);
  }

  @Test
  @ExpectBand(min = 1e9)
  void regresses() {}
}
