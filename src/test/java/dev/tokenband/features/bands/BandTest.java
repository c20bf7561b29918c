package dev.tokenband.features.bands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Workload;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.run.compare.PairRow;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bands against the real server, so wide or so far off that its speed cannot matter. */
@NeedsServer
class BandTest {
  @TempDir Path output;

  @LlamaServer(model = "synthetic:tiny", args = "-t 1")
  @Context(64)
  @Workload(tokens = 256)
  static class Suite {
    @Test
    @ExpectBand({0.01, 1e9})
    void inside() {}

    @Test
    @ExpectBand(min = 1e9, max = 2e9, floor = 0.01)
    void below() {}

    @Test
    @ExpectBand(min = 1e9, max = 2e9, floor = 1e8)
    void underFloor() {}

    @Test
    @ExpectBand(min = 0.01, max = 0.02, ceiling = 1e9)
    void above() {}

    @Test
    @ExpectBand(max = 0.02, failIfBetter = false)
    void aboveAllowed() {}

    @Test
    @ExpectBand(min = 0.01, max = 0.02, ceiling = 0.03)
    void overCeiling() {}

    @Test
    @ExpectBand(range = "${band:0.01..}")
    void ranged() {}

    @Test
    @ExpectBand(metric = Metric.PREFILL, min = 0.01)
    @ExpectBand(metric = Metric.AGGREGATE_DECODE, min = 0.01)
    @ExpectBand(metric = Metric.TTFT_MS, max = 1e9)
    @ExpectBand(metric = Metric.TPOT_MS, max = 1e9)
    @ExpectBand(metric = Metric.ITL_MS, percentile = 90, max = 1e9)
    @ExpectBand(metric = Metric.PEAK_RSS_MIB, min = 1, max = 1e6)
    void everyMetricPasses() {}

    @Test
    @ExpectBand(metric = Metric.PREFILL, min = 1e12)
    @ExpectBand(metric = Metric.AGGREGATE_DECODE, min = 1e9)
    @ExpectBand(metric = Metric.TTFT_MS, max = 1e-6)
    @ExpectBand(metric = Metric.TPOT_MS, max = 1e-9)
    @ExpectBand(metric = Metric.ITL_MS, percentile = 90, min = 1e8)
    @ExpectBand(metric = Metric.PEAK_RSS_MIB, max = 1)
    void everyMetricFails() {
      assertThat("the test method").isEqualTo("wrong too");
    }

    @Test
    @ExpectBand(percentile = 1, min = 0.01)
    void tooFewSamples() {}

    @Test
    @ExpectBand(metric = Metric.PEAK_VRAM_MIB, max = 1e9)
    void absentSensor() {}

    @Test
    @Context({32, 64})
    @ExpectBand(context = 32, min = 0.01)
    @ExpectBand(context = 64, min = 1e9)
    void oneContextFails() {}
  }

  private Gate gate() {
    return new Gate(Suite.class, output);
  }

  @Test
  void aPassIsAFewLinesThatEndInTheVerdict() {
    List<String> lines = gate().run("inside").passed().printed().lines().toList();

    assertThat(lines)
        .hasSizeLessThan(8)
        .element(lines.size() - 2)
        .isEqualTo("Tokenband BandTest$Suite#inside: PASS");
    assertThat(lines.get(lines.size() - 1)).startsWith("Tokenband: 1 test passed. Report: ");
  }

  @Test
  void insideTheBandPassesAndPrintsItsTable() {
    Gate.Result result = gate().set("tokenband.verbose", true).run("inside").passed();

    assertThat(result.printed())
        .containsPattern("decode +64 +1 +3 +[\\d.]+ tok/s +0.01-1000000000 +PASS")
        .contains("build arch", "draft head", "fences", "inside/receipt.json");
    assertThat(result.folder()).isEqualTo(output.resolve(Suite.class.getName()).resolve("inside"));
  }

  @Test
  void anEarlierRunsResultsAreClearedAndNothingElse() {
    Path folder = output.resolve(Suite.class.getName()).resolve("inside");
    List<String> stale = List.of("server-2.log", "comparison-reference.log", PairRow.FILE_NAME);
    stale.forEach(name -> Disk.replace(folder.resolve(name), "old"));
    Disk.replace(folder.resolve("mine.log"), "kept");

    gate().run("inside").passed();

    assertThat(folder.toFile().list()).doesNotContainAnyElementsOf(stale).contains("mine.log");
  }

  @Test
  void belowTheBandIsARegression() {
    assertThat(gate().run("below").failure())
        .matches(
            "REGRESSION decode at 64: [\\d.]+ tok/s, expected 1000000000-2000000000 \\(100% below; median of [\\d., ]+\\)");
  }

  @Test
  void underTheFloorSaysSo() {
    assertThat(gate().run("underFloor").failure())
        .startsWith("REGRESSION")
        .contains("under the floor");
  }

  @Test
  void aboveTheBandFails() {
    assertThat(gate().run("above").failure()).startsWith("OUTSIDE BAND decode at 64");
  }

  @Test
  void aboveTheBandCanBeAWarning() {
    assertThat(gate().run("aboveAllowed").passed().printed())
        .containsPattern("warning +OUTSIDE BAND");
  }

  @Test
  void overTheCeilingIsVoidOrSkipped() {
    assertThat(gate().run("overCeiling").error())
        .startsWith("VOID decode at 64")
        .contains("above the ceiling");
    assertThat(gate().set("tokenband.void", "skip").run("overCeiling").skip()).startsWith("VOID");
  }

  @Test
  void aRangeComesFromItsParameterOrItsDefault() {
    gate().run("ranged").passed();
    assertThat(gate().set("band", "1e9..2e9").run("ranged").failure()).startsWith("REGRESSION");
  }

  @Test
  void everyMetricCanPass() {
    assertThat(gate().run("everyMetricPasses").passed().receipt().verdicts()).hasSize(6);
  }

  @Test
  void everyMissIsReportedTogether() {
    assertThat(gate().run("everyMetricFails").failure())
        .startsWith("REGRESSION ")
        .contains(
            "REGRESSION prefill at 64",
            "REGRESSION aggregate decode",
            "REGRESSION TTFT",
            "REGRESSION TPOT",
            "OUTSIDE BAND p90 ITL",
            "REGRESSION peak RSS",
            "wrong too");
  }

  @Test
  void aPercentileOfTooFewSamplesIsRefused() {
    assertThat(gate().run("tooFewSamples").error())
        .startsWith("A band on p1 of DECODE needs 500 samples, and this test takes 3.");
  }

  @Test
  void aBandOnAnAbsentSensorIsVoid() {
    assumeTrue(Machines.gpuMemory().isEmpty(), "this machine has a GPU");
    assertThat(gate().run("absentSensor").error()).startsWith("VOID peak VRAM: not measured");
  }

  @Test
  void aBandJudgesOnlyItsContext() {
    assertThat(gate().run("oneContextFails").failure())
        .startsWith("REGRESSION decode at 64")
        .doesNotContain("at 32");
  }

  @Test
  void aRerunCannotTurnARegressionGreen() {
    Gate.Result first = gate().run("below");
    String receipt = first.file("receipt.json");

    assertThat(gate().run("below").failure())
        .startsWith(first.failure())
        .contains("Not measured again");
    assertThat(first.file("receipt.json")).isEqualTo(receipt);
  }
}
