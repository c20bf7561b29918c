package dev.tokenband.released;

import dev.tokenband.Arrivals;
import dev.tokenband.Checkup;
import dev.tokenband.Context;
import dev.tokenband.Conversation;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectBaseline;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectSlo;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Workload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The tests with which 0.2.0 wrote its kept files. Do not change them: they make up stored keys.
 */
@LlamaServer(model = "synthetic:tiny", args = "-t 1")
class SecondFormatsSuite {
  @Test
  @Context(32)
  @Workload(tokens = 16)
  @Arrivals(value = 20, windowSeconds = 2)
  @ExpectSlo(ttftMs = 60_000, share = 0.5)
  void arrivals() {}

  @Test
  @Context(32)
  @Workload(tokens = 16)
  @Arrivals(value = 20, windowSeconds = 1)
  @ExpectNoSlowerThan(args = "-t 1 --poll 0", metrics = Metric.TTFT_MS, detect = 0.9)
  void comparedArrivals() {}

  @Test
  @Checkup
  @ExpectNoSlowerThan(args = "-t 1 --poll 0", detect = 0.5)
  void checkup() {}

  @Test
  @Checkup
  @ExpectBaseline(file = "${file}", tolerance = 0.999)
  void checkupBaseline() {}

  @Test
  @Conversation(turns = 2)
  @Workload(tokens = 16, repeats = 2)
  @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.01)
  void conversation() {}

  @ParameterizedTest
  @ValueSource(strings = "f16")
  @LlamaServer(model = "synthetic:tiny", args = "-t 1 -ctk ${0}")
  @Context(32)
  @Workload(tokens = 16, corpus = "${corpus}")
  @Arrivals(value = 20, windowSeconds = 1)
  @ExpectBaseline(file = "${file}", tolerance = 0.999, metrics = Metric.REQUEST_RATE)
  void baselineRow(String cacheType) {}
}
