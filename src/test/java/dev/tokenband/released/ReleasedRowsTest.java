package dev.tokenband.released;

import static dev.tokenband.released.ReleasedFiles.OUTPUT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Arrivals;
import dev.tokenband.Context;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Workload;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users' scripts read the files of rows, so a run still writes every key that a release wrote. */
@NeedsServer
class ReleasedRowsTest {
  @TempDir Path folder;

  /** As in the kept files, whose 16 tokens arrive all at once on a fast machine. */
  @LlamaServer(model = "synthetic:dense,width=64,layers=1", args = "-t 1")
  static class LongerAnswers {
    @Test
    @Context(32)
    @Workload(tokens = 256)
    @Arrivals(value = 5, windowSeconds = 1)
    @ExpectNoSlowerThan(
        args = "-t 1 --poll 0",
        metrics = Metric.TTFT_MS,
        detect = 0.9,
        budgetSeconds = 1)
    void comparedArrivals() {}
  }

  @Test
  void rawRowsAndTelemetryKeepTheirKeys() throws IOException {
    Gate.Result run = new Gate(FormatsSuite.class, folder).run("plain");

    assertKeepsKeys(run, "plain", "inner-rows.jsonl");
    assertKeepsKeys(run, "plain", "memory-receipts.jsonl");
    assertThat(run.file("telemetry-1hz.csv"))
        .startsWith(Files.readAllLines(OUTPUT.resolve("plain/telemetry-1hz.csv")).get(0));
  }

  @Test
  void comparisonPairsKeepTheirKeys() throws IOException {
    Gate.Result run = new Gate(FormatsSuite.class, folder).run("comparison").passed();

    assertKeepsKeys(run, "comparison", "comparison-pairs.jsonl");
  }

  @Test
  void pairsUnderArrivalsKeepTheirKeys() throws IOException {
    Gate.Result run = new Gate(LongerAnswers.class, folder).run("comparedArrivals");

    assertKeepsKeys(
        run, ReleasedFiles.SECOND.resolve("output/comparedArrivals"), "comparison-pairs.jsonl");
  }

  private static void assertKeepsKeys(Gate.Result run, String test, String file)
      throws IOException {
    assertKeepsKeys(run, OUTPUT.resolve(test), file);
  }

  private static void assertKeepsKeys(Gate.Result run, Path kept, String file) throws IOException {
    JsonNode stored = Json.parse(Files.readAllLines(kept.resolve(file)).get(0));

    assertThat(run.file(file)).as(file).isNotBlank();
    for (String line : run.file(file).lines().toList()) {
      assertKeepsKeys(Json.parse(line), stored, file);
    }
  }

  private static void assertKeepsKeys(JsonNode written, JsonNode stored, String place) {
    assertThat(written.isMissingNode()).as(place + " is missing").isFalse();
    // Null stands for an unknown value of any type, such as an absent sensor's.
    if (!written.isNull() && !stored.isNull()) {
      assertThat(written.getNodeType()).as(place).isEqualTo(stored.getNodeType());
      stored.forEachEntry(
          (key, value) -> assertKeepsKeys(written.path(key), value, place + "/" + key));
    }
  }
}
