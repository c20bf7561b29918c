package dev.tokenband.features.declaring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Context;
import dev.tokenband.ExpectBaseline;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@NeedsServer
class MatrixTest {
  @TempDir Path output;

  @Context(16)
  @Workload(tokens = 256, repeats = 1, warmups = 0)
  static class Matrix {
    static Stream<Arguments> setUps() {
      return Stream.of(1, 2)
          .flatMap(
              layers ->
                  Stream.of("", "-ub 64", "-ub 32 -b 64")
                      .map(flags -> Arguments.of(layers, flags)));
    }

    @ParameterizedTest(name = "{0} layers with {1}")
    @MethodSource("setUps")
    @LlamaServer(model = "synthetic:dense,width=64,layers=${0}", args = "-t 1 ${1...}")
    void sixServers(int layers, String flags, @TempDir Path unrelated, TestInfo info) {}
  }

  static class Unused {
    @ParameterizedTest
    @ValueSource(strings = {"f16", "q8_0"})
    @LlamaServer(model = "synthetic:tiny", label = "${0}", args = "-t 1 -ctk ${kv:f16}")
    void sameEachTime(String kv) {}
  }

  static class Undeclared {
    @ParameterizedTest
    @CsvSource("64, q8_0")
    @LlamaServer(model = "synthetic:tiny", args = "-t 1 -ub ${0} -ctk ${1:f16}")
    void forgetsAColumn(int batch) {}
  }

  @LlamaServer(model = "synthetic:tiny", args = "-t 1 -ub ${0} -ctk ${1:f16}")
  static class SharedDefault {
    @ParameterizedTest
    @ValueSource(ints = 64)
    void needsOneColumn(int batch) {}
  }

  static class Reordered {
    static List<String> rows = List.of();

    static List<String> rows() {
      return rows;
    }

    @ParameterizedTest
    @MethodSource("rows")
    @LlamaServer(model = "synthetic:dense,width=64,layers=4", args = "-t 1 -ub ${0}")
    @Context(16)
    @Workload(tokens = 256, repeats = 1, warmups = 0)
    @ExpectBaseline(file = "${file}", metrics = Metric.PEAK_RSS_MIB, tolerance = 0.4)
    void memory(String batch) {}
  }

  private TestReceipt receipt(Class<?> type, String method, int invocation) {
    return ResultFiles.read(
            output.resolve(type.getName()).resolve(method).resolve(invocation + "/receipt.json"))
        .receipt();
  }

  @Test
  void twoModelsAndThreeFlagSetsStartSixDifferentServers() {
    assertThat(new Gate(Matrix.class, output).runAll()).hasSize(6).allSatisfy(Gate.Result::passed);

    List<TestReceipt> receipts =
        IntStream.rangeClosed(1, 6).mapToObj(i -> receipt(Matrix.class, "sixServers", i)).toList();
    assertThat(receipts)
        .extracting(each -> List.of(each.setup().model().fingerprint(), each.setup().flags()))
        .doesNotHaveDuplicates();
    TestReceipt last = receipts.get(5);
    assertThat(last.setup().flags()).containsExactly("-t", "1", "-ub", "32", "-b", "64");
    assertThat(last.arguments()).containsExactly("2", "-ub 32 -b 64");
    assertThat(last.displayName()).isEqualTo("2 layers with -ub 32 -b 64");
    assertThat(last.label()).endsWith("[2, -ub 32 -b 64]");
    assertThat(last.warnings()).noneMatch(warning -> warning.contains("same set-up"));
    assertThat(last.repeatCommand()).contains("-Dtokenband.invocation=6");
    assertThat(output.resolve("index.html"))
        .content()
        .containsOnlyOnce("class=\"card matrix\"")
        .contains("--columns:3")
        .satisfies(page -> assertThat(page.split("<a class=\"tile ", -1)).hasSize(7));
  }

  @Test
  void oneInvocationCanRunAloneAndIdenticalSetUpsGetAWarning() {
    assertThat(new Gate(Unused.class, output).set("tokenband.invocation", 2).runAll()).hasSize(1);

    TestReceipt receipt = receipt(Unused.class, "sameEachTime", 2);
    assertThat(receipt.label()).isEqualTo("q8_0");
    assertThat(receipt.warnings()).anyMatch(warning -> warning.contains("run the same set-up"));
  }

  @Test
  void onlyAClassesDefaultStandsInForAnUndeclaredArgument() {
    assertThat(new Gate(Undeclared.class, output).runAll().get(0).error())
        .startsWith("${1} names an argument, but this test has 1.");

    new Gate(SharedDefault.class, output).runAll().get(0).passed();
    assertThat(receipt(SharedDefault.class, "needsOneColumn", 1).setup().flags()).endsWith("f16");
  }

  @Test
  void anInvocationThatDoesNotExistIsAnError() {
    assertThat(new Gate(Unused.class, output).set("tokenband.invocation", 3).runAll())
        .singleElement()
        .satisfies(
            run ->
                assertThat(run.result().getThrowable().orElseThrow())
                    .hasStackTraceContaining("no test has that invocation"));
  }

  @Test
  void aBaselineFollowsItsRowAndANumberedEntryStillApplies() throws IOException {
    Path file = output.resolve("baselines.json");
    Reordered.rows = List.of("64");
    new Gate(Reordered.class, output)
        .set("file", file)
        .set("tokenband.record", true)
        .runAll()
        .get(0)
        .passed();

    Reordered.rows = List.of("32", "64");
    List<Gate.Result> moved = new Gate(Reordered.class, output).set("file", file).runAll();
    assertThat(moved.get(0).error()).contains("has no entry");
    moved.get(1).passed();

    Files.writeString(
        file,
        Files.readString(file)
            .replace("\"[\\\"64\\\"]\"", "\"1\"")
            .replace("\"key_version\": 2,", ""));
    Reordered.rows = List.of("32");
    new Gate(Reordered.class, output).set("file", file).runAll().get(0).passed();
  }
}
