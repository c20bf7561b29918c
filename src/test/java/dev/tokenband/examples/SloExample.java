package dev.tokenband.examples;

import dev.tokenband.Arrivals;
import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectSlo;
import dev.tokenband.Metric;
import dev.tokenband.OpenAiServer;
import org.junit.jupiter.api.Test;

@OpenAiServer(url = "${url}")
@Context(1024)
@ExpectSlo(ttftMs = 500, tpotMs = 50)
class SloExample {

  @Test
  @Arrivals({2, 4})
  void keepsItsPromise() {}

  @Test
  @Arrivals(value = 4, findCapacity = true)
  @ExpectBand(metric = Metric.CAPACITY, min = 4)
  void hasRoomToGrow() {}
}
