package dev.tokenband.features.declaring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Receipt;
import dev.tokenband.Server;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What overrides what, and the kinds of test that JUnit has. */
@NeedsServer
class AnnotationLookupTest {
  @TempDir Path output;

  @Retention(RetentionPolicy.RUNTIME)
  @LlamaServer(model = "synthetic:tiny", args = "-t 1", label = "composed")
  @Context(20)
  @Workload(tokens = 256, repeats = 1)
  @interface TinyServer {}

  @Context(30)
  @ExpectBand(metric = Metric.PREFILL, min = 0.01)
  interface Contract {}

  @TinyServer
  @ExpectBand(min = 1e9)
  @ExpectBand(metric = Metric.TTFT_MS, max = 1e9)
  abstract static class Base {}

  @ExpectBand(min = 0.01)
  static class Layers extends Base implements Contract {
    @Test
    void superclassBeatsInterface(Receipt receipt) {
      assertThat(receipt.label()).isEqualTo("composed");
      assertThat(receipt.contexts()).containsExactly(20);
    }

    @Test
    @TinyServer
    @Context(40)
    void directBeatsComposed(Receipt receipt) {
      assertThat(receipt.contexts()).containsExactly(40);
    }

    @Nested
    @Context(50)
    class Inner {
      @Test
      void innerBeatsEnclosing(Receipt receipt) {
        assertThat(receipt.label()).isEqualTo("composed");
        assertThat(receipt.contexts()).containsExactly(50);
      }
    }
  }

  @TinyServer
  static class Templates {
    @RepeatedTest(2)
    void repeated() {}

    @ParameterizedTest
    @ValueSource(ints = {7, 8})
    void parameterized(int tokens, Server server) {
      assertThat(server.post("/completion", "{\"prompt\": \"the\", \"n_predict\": " + tokens + "}"))
          .contains("\"tokens_predicted\":" + tokens);
    }
  }

  static class Bare {
    @Test
    @LlamaServer(model = "synthetic:tiny")
    void nothingToMeasure(TestInfo info) {
      assertThat(info.getTags()).contains("tokenband");
    }
  }

  @Test
  void theNearestAnnotationWinsAndBandsAddUp() {
    List<Gate.Result> results = new Gate(Layers.class, output).runAll();

    assertThat(results).hasSize(3).allSatisfy(Gate.Result::passed);
    assertThat(results.get(0).receipt().verdicts())
        .extracting(Verdict::subject)
        .containsExactly("decode at 50", "TTFT at 50", "prefill at 50");
    assertThat(
            output
                .resolve(Layers.Inner.class.getName())
                .resolve("innerBeatsEnclosing/receipt.json"))
        .exists();
  }

  @Test
  void eachInvocationHasAFreshServerAndAFolderOfItsOwn() {
    assertThat(new Gate(Templates.class, output).runAll())
        .hasSize(4)
        .allSatisfy(Gate.Result::passed);

    assertThat(Stream.of("repeated/1", "repeated/2", "parameterized/1", "parameterized/2"))
        .map(
            folder ->
                ResultFiles.read(
                    output
                        .resolve(Templates.class.getName())
                        .resolve(folder)
                        .resolve("receipt.json")))
        .map(file -> file.receipt().innerPid())
        .doesNotHaveDuplicates();
  }

  @Test
  void aServerAloneIsTaggedAndMeasuresNothing() {
    assertThat(new Gate(Bare.class, output).run("nothingToMeasure").passed().receipt().runs())
        .isEmpty();
  }
}
