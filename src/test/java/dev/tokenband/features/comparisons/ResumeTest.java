package dev.tokenband.features.comparisons;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.frontend.cli.Main;
import dev.tokenband.internal.run.compare.StartJournal;
import dev.tokenband.internal.server.log.LogReader;
import dev.tokenband.testing.Await;
import dev.tokenband.testing.ChildJvm;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.Paced;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A comparison of the paced server, with loads that are just dear, is killed and run again. */
@Tag("zoo")
@NeedsServer
class ResumeTest {
  @TempDir Path folder;

  private Process check(Paced paced) throws IOException {
    // A wide detect, so that no noise of this machine asks for more starts, or for pairs.
    List<String> words =
        new ArrayList<>(
            List.of(
                "check",
                "--binary",
                "9222",
                "--against",
                "9222",
                "--model",
                Paced.MODEL,
                "--args",
                "-t 1",
                "--context",
                "256",
                "--tokens",
                "16",
                "--detect",
                "0.9",
                "--output",
                folder.toString()));
    Stream.of(paced.env(1)).forEach(variable -> words.addAll(List.of("--env", variable)));
    return new ChildJvm(folder).start(Main.class, words.toArray(String[]::new));
  }

  @Test
  void aComparisonThatIsKilledAfterItsFourthLoadRepeatsAtMostOne() throws Exception {
    var unusedInstall = RealServer.binary();
    Paced paced = new Paced(folder.resolve("card"), 3, 5);
    Path log = folder.resolve("check/comparison-server.log");
    Process first = check(paced);
    Await.until(() -> !first.isAlive() || (paced.loads() == 4 && LogReader.read(log).shownReady()));
    assertThat(folder.resolve("check/contexts")).isNotEmptyDirectory();
    first.destroyForcibly().waitFor();
    Await.until(() -> Files.notExists(folder.resolve("check/contexts")));

    Process second = check(paced);
    String output = new String(second.getInputStream().readAllBytes(), UTF_8);

    assertThat(second.waitFor()).as(output).isZero();
    assertThat(output).contains("goes on from", "3 alternating starts", "but for rounding");
    assertThat(paced.loads()).isBetween(6, 7);
    assertThat(folder.resolve("check").resolve(StartJournal.FILE_NAME))
        .as("an ended test is measured anew")
        .doesNotExist();
  }
}
