package dev.tokenband.released;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
