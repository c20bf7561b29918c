package dev.tokenband.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.results.read.BaselineFile;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A test finds the baseline that a release recorded for it. */
@NeedsServer
class ReleasedBaselinesTest {
  @TempDir Path folder;

  /** Only an entry that was found gives a verdict on a figure. */
  @ParameterizedTest
  @CsvSource({
    "defaults, decode at 512",
    "manyAttributes, decode at 96",
    "repeatedChat, decode at 64",
    "streams, aggregate decode at 32 with 2 streams",
    "openAi, decode at 64"
  })
  void theEntryIsFound(String test, String figure) throws IOException {
    Gate.Result result = recordedOn(Machines.describe().kind()).run(test);

    assertThat(result.receipt().verdicts())
        .as(result.message())
        .extracting(Verdict::subject)
        .contains(figure)
        .doesNotContain("baseline");
  }

  @Test
  void theEntryOfARowUnderArrivalsIsFound() throws IOException {
    Gate.Result result =
        recordedOn(Machines.describe().kind(), SecondFormatsSuite.class, ReleasedFiles.SECOND)
            .run("baselineRow");

    assertThat(result.receipt().verdicts())
        .as(result.message())
        .extracting(Verdict::subject)
        .contains("request rate at 32 with 20 requests/s")
        .doesNotContain("baseline");
  }

  @Test
  void everyFigureOfACheckupIsStillJudged() throws IOException {
    Path kept = ReleasedFiles.SECOND.resolve("checkup");
    List<Cell> recorded =
        BaselineFile.read(kept.resolve("baselines.json")).orElseThrow().get(0).figures().stream()
            .map(BaselineFile.Figures::cell)
            .toList();

    Gate.Result result =
        recordedOn(Machines.describe().kind(), SecondFormatsSuite.class, kept)
            .run("checkupBaseline");

    assertThat(result.receipt().verdicts())
        .as(result.message())
        .filteredOn(verdict -> verdict.band() != null)
        .extracting(verdict -> verdict.band().cell().in(null))
        .containsExactlyInAnyOrderElementsOf(recorded);
    assertThat(result.receipt().verdicts())
        .extracting(Verdict::subject)
        .contains(
            "decode at 32 (short answers)",
            "decode at 1024 (at depth)",
            "TTFT at 512 (a long prompt)");
    assertThat(result.receipt().warnings())
        .anyMatch(warning -> warning.contains("the 18 figures of an older, smaller check-up"));
  }

  @Test
  void theEntryOfAnotherMachineIsNotFound() throws IOException {
    Gate.Result result = recordedOn("Another machine").run("defaults");

    assertThat(result.error()).contains("machine \"Another machine\"");
    assertThat(result.receipt().verdicts()).extracting(Verdict::subject).contains("baseline");
  }

  /** The kind is the one part of a key that differs by host. ReleasedMachineKindsTest pins it. */
  private Gate recordedOn(String kind) throws IOException {
    return recordedOn(kind, BaselineSuite.class, ReleasedFiles.FOLDER);
  }

  private Gate recordedOn(String kind, Class<?> suite, Path kept) throws IOException {
    JsonNode baselines = Json.parse(Files.readString(kept.resolve("baselines.json")));
    baselines
        .path("entries")
        .forEach(entry -> ((ObjectNode) entry.get("machine")).put("kind", kind));
    return new Gate(suite, folder.resolve("out"))
        .set("file", Files.writeString(folder.resolve("baselines.json"), baselines.toString()))
        .set("corpus", kept.resolve("corpus.txt"))
        .set("binary", RealServer.binary().executable())
        .set("gguf", RealServer.model("synthetic:tiny"));
  }
}
