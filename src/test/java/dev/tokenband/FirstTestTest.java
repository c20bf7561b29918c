package dev.tokenband;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.OtherJvm;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Guards the overhead of a JVM's first test by what it loads, which no noise can change. */
class FirstTestTest {
  private static final PrintStream CONSOLE = System.out;
  private static final String LAST_MOMENT = "the test has ended";

  @LlamaServer(model = "synthetic:tiny", args = "-t 1")
  static class Suite {
    @Test
    @Context(64)
    @ExpectDraftHead(DraftHead.REFUSED)
    @ExpectBand(min = 0.01)
    void plain() {}

    @AfterAll
    static void beforeTheReport() {
      CONSOLE.println(LAST_MOMENT);
    }
  }

  public static void main(String[] args) {

    new Gate(Suite.class, Path.of(args[0])).run("plain").passed();
  }

  @Test
  @EnabledOnOs(value = OS.LINUX, architectures = "amd64")
  void aPlainTestLoadsNeitherTheMapperNorOshi(@TempDir Path output) {
    List<String> command =
        OtherJvm.command(FirstTestTest.class, OtherJvm.QUICK_START, "-Xlog:class+load");
    command.add(output.toString());

    Programs.Result result = Programs.run(command, Duration.ofMinutes(5));

    assertThat(result.succeeded()).as("the test passed").isTrue();
    List<String> loaded =
        result.output().substring(0, result.output().indexOf(LAST_MOMENT)).lines().toList();
    assertThat(loaded).anyMatch(line -> line.contains(".BandJudge "));
    assertThat(
            loaded.stream()
                .filter(
                    line -> line.contains(".ObjectMapper ") || line.contains(".telemetry.Oshi ")))
        .isEmpty();
  }
}
