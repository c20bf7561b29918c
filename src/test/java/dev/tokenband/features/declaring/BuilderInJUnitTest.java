package dev.tokenband.features.declaring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.SharedServer;
import dev.tokenband.Tokenband;
import dev.tokenband.TokenbandAssertions;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.Launched;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

@NeedsServer
class BuilderInJUnitTest {
  @TempDir Path output;

  private static Tokenband memoryUpTo(String name, double mib) {
    return Tokenband.test(name)
        .context(16)
        .workload(workload -> workload.tokens(256).repeats(1).warmups(0))
        .expectBand(band -> band.metric(Metric.PEAK_RSS_MIB).max(mib));
  }

  @SharedServer
  @LlamaServer(model = "synthetic:dense,width=64,layers=4", args = "-t 1")
  static class Annotated {
    @TestFactory
    List<DynamicTest> factory() {
      return List.of(
          DynamicTest.dynamicTest("met", () -> memoryUpTo("met", 1e6).verify()),
          DynamicTest.dynamicTest("missed", () -> memoryUpTo("missed", 0.001).verify()),
          DynamicTest.dynamicTest(
              "ignored", () -> assertThat(memoryUpTo("ignored", 0.001).run()).isNotNull()));
    }
  }

  @LlamaServer(model = "synthetic:dense,width=64,layers=4", args = "-t 1")
  @ExpectBand(min = 1e9)
  static class TimeLimited {
    @TestFactory
    DynamicTest factory() {
      return DynamicTest.dynamicTest(
          "limited",
          () ->
              assertTimeoutPreemptively(
                  Duration.ofMinutes(10), () -> memoryUpTo("limited", 1e6).verify()));
    }
  }

  @LlamaServer(model = "synthetic:tiny", args = "-t 1")
  static class InsideAGate {
    @Test
    void nested() {
      memoryUpTo("inner", 1e6)
          .set("tokenband.output", Forgetful.folder)
          .llamaServer(server -> server.release("9222").model("synthetic:tiny"))
          .verify();
    }
  }

  static class OverTheCeiling {
    @Test
    void verified() {
      Tokenband.test("tooFast")
          .llamaServer(server -> server.model("synthetic:tiny").args("-t 1"))
          .context(16)
          .workload(workload -> workload.tokens(256).repeats(1).warmups(0))
          .expectBand(band -> band.min(0.001).max(0.002).ceiling(0.003))
          .verify();
    }
  }

  static class Forgetful {
    static String folder = "";

    @Test
    void neverAsks() {
      assertThat(
              memoryUpTo("forgotten", 0.001)
                  .llamaServer(
                      server ->
                          server.model("synthetic:dense,width=64,layers=${layers}").args("-t 1"))
                  .run())
          .isNotNull();
    }
  }

  private TestReceipt receipt(String name) {
    return ResultFiles.read(output.resolve(name).resolve("receipt.json")).receipt();
  }

  @Test
  void aFactoryTakesItsClassesServerAndFailsOnAMissThatItIgnores() {
    List<Gate.Result> results = new Gate(Annotated.class, output).runAll();

    assertThat(results).hasSize(3);
    results.get(0).passed();
    assertThat(results.get(1).failure()).startsWith("REGRESSION").doesNotContain("Nobody judged");
    assertThat(results.get(2).failure()).startsWith("REGRESSION").contains("Nobody judged");
    assertThat(receipt("ignored").innerPid()).isEqualTo(receipt("met").innerPid());
    assertThat(receipt("met").repeatCommand()).contains("Annotated#factory");
  }

  @Test
  void aVoidIsSkippedOnlyOnRequest() {
    Map<String, String> parameters = new HashMap<>();
    parameters.put("tokenband.output", output.toString());
    parameters.put("tokenband.binary", RealServer.binary().executable().toString());
    assertThat(Launched.run(OverTheCeiling.class, parameters).getFailures())
        .singleElement()
        .satisfies(failure -> assertThat(failure.getException()).hasMessageStartingWith("VOID"));

    parameters.put("tokenband.void", "skip");
    assertThat(Launched.run(OverTheCeiling.class, parameters).getTestsAbortedCount()).isOne();
  }

  @Test
  void aFactorysBandReachesTheThreadOfATimeLimit() {
    assertThat(new Gate(TimeLimited.class, output).runAll().get(0).failure())
        .startsWith("REGRESSION decode");
  }

  @Test
  void aMissThatNobodyJudgesFailsTheBuild() {
    Map<String, String> parameters =
        Map.of(
            "tokenband.output",
            output.toString(),
            "tokenband.binary",
            RealServer.binary().executable().toString(),
            "layers",
            "4");

    assertThatThrownBy(() -> Launched.run(Forgetful.class, parameters))
        .hasMessageStartingWith("REGRESSION")
        .hasMessageContaining("Nobody judged the receipt of forgotten");
    assertThat(receipt("forgotten").repeatCommand()).contains("Forgetful#neverAsks", "-Dlayers=4");
  }

  @Test
  void aGatedMethodThatRunsAnotherTestGetsAnErrorRatherThanWaitingForItself() {
    Forgetful.folder = output.toString();
    assertThat(new Gate(InsideAGate.class, output).run("nested").error())
        .contains("holds the machine-wide lock itself");
  }

  @Test
  void testsCanShareAServerThatFitsTheLargest() {
    List<Tokenband> tests =
        Stream.of(16, 600)
            .map(
                context ->
                    memoryUpTo("at" + context, 1e6)
                        .context(context)
                        .set("tokenband.output", output.toString())
                        .llamaServer(
                            server ->
                                server
                                    .release("9222")
                                    .model("synthetic:dense,width=64,layers=4")
                                    .args("-t 1")))
            .toList();

    assertThat(Tokenband.runOnSharedServer(tests))
        .hasSize(2)
        .allSatisfy(each -> TokenbandAssertions.assertThat(each).passed());
    assertThat(receipt("at600").innerPid()).isEqualTo(receipt("at16").innerPid());
  }
}
