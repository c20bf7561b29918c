package dev.tokenband.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.server.log.LogReader;
import dev.tokenband.internal.support.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A log is read at each server start: ten times the log takes about ten times as long. */
class LogReaderBenchmark {
  private static final Path START_UP = Path.of("fixtures", "logs", "9222-mtp-loaded.log");

  @Test
  void tenTimesTheLog(@TempDir Path folder) throws IOException {
    double first = secondsToRead(START_UP);
    String text = new String(Files.readAllBytes(START_UP), UTF_8);
    Path small = Files.writeString(folder.resolve("small.log"), text.repeat(20));
    Path large = Files.writeString(folder.resolve("large.log"), text.repeat(200));
    double smallSeconds = Double.MAX_VALUE;
    double largeSeconds = Double.MAX_VALUE;
    for (int round = 0; round < 9; round++) {
      smallSeconds = Math.min(smallSeconds, secondsToRead(small));
      largeSeconds = Math.min(largeSeconds, secondsToRead(large));
    }

    System.out.println(
        "Log reader: first start-up in this JVM %s ms; %s MB/s; ten times the log takes %s times as long"
            .formatted(
                Numbers.fixed(first * 1000, 0),
                Numbers.fixed(Files.size(large) / 1e6 / largeSeconds, 0),
                Numbers.fixed(largeSeconds / smallSeconds, 1)));
    assertThat(largeSeconds / smallSeconds).isLessThan(20);
  }

  private static double secondsToRead(Path log) {
    long started = System.nanoTime();
    boolean ready = LogReader.read(log).ready();
    double seconds = Numbers.secondsSince(started);
    assertThat(ready).isTrue();
    return seconds;
  }
}
