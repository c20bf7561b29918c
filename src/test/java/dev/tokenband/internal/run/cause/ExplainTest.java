package dev.tokenband.internal.run.cause;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Context;
import dev.tokenband.Conversation;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Workload;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.Zoo;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each culprit costs several times the limit, and the other settings next to nothing. */
@NeedsServer
class ExplainTest {
  private static final String MODEL = "synthetic:dense,width=64,layers=8";
  private static final String NINE_HARMLESS =
      "--no-warmup --no-mmap --metrics --timeout 900 --threads-http 3 --seed 7 -b 1024 --keep 4 --no-webui";

  @TempDir Path folder;

  static class Suite {
    @Test
    @LlamaServer(model = MODEL, args = "-t 1 --no-cache-prompt " + NINE_HARMLESS)
    @Context(1024)
    @Conversation(turns = 2)
    @Workload(tokens = 4)
    @ExpectNoSlowerThan(
        args = "-t 1",
        metrics = Metric.CACHE_HIT_RATE,
        detect = 0.5,
        explain = true)
    void oneFlag() {}

    /** The library does nothing unless it is told what, and the variable nothing without it. */
    @Test
    @LlamaServer(
        model = MODEL,
        args = "-t 1 " + NINE_HARMLESS,
        env = {"${zoo.0}", "${zoo.1}", "${zoo.2}"})
    @Context(16)
    @Workload(tokens = 64)
    @ExpectNoSlowerThan(
        args = "-t 1",
        env = {"${zoo.1}", "ZOO_SIZE=0"},
        metrics = Metric.DECODE,
        detect = 0.5,
        explain = true)
    void aPair() {}

    @Test
    @LlamaServer(model = "synthetic:dense,width=64,layers=40", args = "-t 1 --no-warmup")
    @Context(16)
    @Workload(tokens = 64)
    @ExpectNoSlowerThan(
        model = MODEL,
        args = "-t 1",
        metrics = Metric.DECODE,
        detect = 0.5,
        explain = true)
    void anotherModel() {}
  }

  private static List<String> causes(String message) {
    return message.lines().filter(line -> line.startsWith("Cause:")).toList();
  }

  @Test
  void findsOneFlagAmongTen() {
    Gate.Result result = new Gate(Suite.class, folder).run("oneFlag");

    assertThat(causes(result.failure())).containsExactly("Cause: --no-cache-prompt");
    assertThat(result.failure())
        .startsWith("REGRESSION cache hit rate")
        .containsPattern("Without --no-cache-prompt, \\d+% of the loss comes back");
    assertThat(result.receipt().cause().culprits().get(0).explanation().tried()).isEqualTo(10);
  }

  @Test
  @Tag("zoo")
  void findsAPairThatHurtsOnlyTogether() {
    String message = Zoo.UNIFORM.plant(new Gate(Suite.class, folder), 3).run("aPair").failure();

    assertThat(causes(message))
        .satisfiesExactly(
            first ->
                assertThat(first)
                    .startsWith("Cause: LD_PRELOAD=")
                    .contains("only together with ZOO_SIZE=3"),
            second -> assertThat(second).startsWith("Cause: ZOO_SIZE=3.0, in place of ZOO_SIZE=0"));
    assertThat(message).containsPattern("With ZOO_SIZE=0, \\d+% of the loss comes back");
  }

  @Test
  void blamesNoSettingForAnotherModel() {
    String message = new Gate(Suite.class, folder).run("anotherModel").failure();

    assertThat(causes(message)).isEmpty();
    assertThat(message)
        .endsWith("No setting explains it: the loss stays with the 1 changed setting set back.");
  }
}
