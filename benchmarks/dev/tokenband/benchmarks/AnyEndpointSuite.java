package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.Conversation;
import dev.tokenband.DraftHead;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectDraftHead;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectPlacement;
import dev.tokenband.ExpectSetup;
import dev.tokenband.Metric;
import dev.tokenband.OpenAiServer;
import dev.tokenband.Placement;
import dev.tokenband.Workload;
import dev.tokenband.testing.Gate;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The main gates on an OpenAI-compatible server that CI cannot install, such as vLLM or a gateway.
 * Each test runs if its settings are given: {@code server.url} for a running server (with {@code
 * server.apiKeyEnv} if it wants a key), {@code slower.url} for one at under half its speed, and
 * {@code server.command} to start a vLLM on the CPU, with {port} in it and n-gram speculation on.
 */
class AnyEndpointSuite {

  @OpenAiServer(url = "${url}", apiKeyEnv = "${key:}")
  @Context(128)
  @Workload(tokens = 32)
  static class Suite {
    @Test
    @ExpectBand(range = "${band:0.1..}")
    void completions() {}

    @Test
    @Workload(tokens = 32, chat = true)
    @ExpectBand(min = 0.1)
    void chatRoute() {}

    @Test
    @Workload(tokens = 128, repeats = 1)
    @Concurrency(value = 3, windowSeconds = 5)
    @ExpectBand(metric = Metric.AGGREGATE_DECODE, min = 0.1)
    void streams() {}

    @Test
    @Context(1024)
    @Conversation(turns = 3)
    @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.8)
    void conversation() {}

    @Test
    @ExpectNoSlowerThan(url = "${reference}", detect = 0.3)
    void compared() {}

    @Test
    @OpenAiServer(command = "${command...}")
    @Workload(tokens = 128)
    @ExpectPlacement(Placement.CPU)
    @ExpectDraftHead(value = DraftHead.LOADED, type = "ngram", minAcceptance = 0.01)
    @ExpectSetup({"engine.name=vllm", "engine.cuda_graphs=none"})
    @ExpectBand(min = 0.1)
    @ExpectBand(metric = Metric.PEAK_RSS_MIB, min = 100, max = 1e6)
    void launched() {}
  }

  private static Gate gate(String name) {
    return new Gate(Suite.class, Path.of("target", "benchmarks", "any-endpoint", name))
        .set("key", System.getProperty("server.apiKeyEnv", ""))
        .set("url", System.getProperty("server.url", "unused"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"completions", "chatRoute", "streams", "conversation"})
  @EnabledIfSystemProperty(named = "server.url", matches = ".+")
  void anAttachedServerIsVerified(String test) {
    System.out.println(gate(test).run(test).passed().printed());
  }

  @Test
  @EnabledIfSystemProperty(named = "server.url", matches = ".+")
  void aBandCanFail() {
    assertThat(gate("missed").set("band", "1000000..").run("completions").failure())
        .startsWith("REGRESSION decode at 128");
  }

  @Test
  @EnabledIfSystemProperty(named = "slower.url", matches = ".+")
  void aComparisonTellsEqualFromSlower() {
    String url = System.getProperty("server.url");
    gate("equal").set("reference", url).run("compared").passed();
    assertThat(
            gate("slower")
                .set("url", System.getProperty("slower.url"))
                .set("reference", url)
                .run("compared")
                .failure())
        .startsWith("REGRESSION decode at 128");
  }

  @Test
  @EnabledIfSystemProperty(named = "server.command", matches = ".+")
  void aLaunchedVllmProvesItsSetUp() {
    System.out.println(
        gate("launched")
            .set("command", System.getProperty("server.command"))
            .run("launched")
            .passed()
            .printed());
  }
}
