package dev.tokenband.internal.frontend.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.OtherJvm;
import dev.tokenband.testing.Slow;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Slow
class LargeFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"90000, Raise -Xmx", "101000, more than 100000 rows"})
  void aTableTooLargeForTheLimitOrTheHeapIsRefusedByName(int rows, String cause) {
    String header = IntStream.range(0, 38).mapToObj(i -> "setting_" + i + ",").collect(joining());
    Path file = folder.resolve("bench.csv");
    Disk.replace(
        file,
        header
            + "n_prompt,n_gen,avg_ts\n"
            + ("\"1234567\",".repeat(38) + "\"0\",\"128\",\"51.5\"\n").repeat(rows));
    List<String> command = OtherJvm.command(Main.class, "-Xmx256m");
    command.addAll(List.of("show", file.toString()));

    Programs.Result result = Programs.run(command, Duration.ofMinutes(2));

    assertThat(result.output()).startsWith("Cannot read").contains(cause).hasLineCount(1);
    assertThat(result.exitCode()).isEqualTo(2);
  }
}
