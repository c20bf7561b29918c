package dev.tokenband.benchmarks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.frontend.cli.Main;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.OtherJvm;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A thousand receipts, each with five minutes of telemetry, become one page in under 10 s. */
class ReportBenchmark {
  private static final int TELEMETRY_ROWS = 300;

  @Test
  void aThousandReceipts(@TempDir Path folder) {
    double hundred = secondsToReport(100, folder.resolve("hundred"));
    double thousand = secondsToReport(1000, folder.resolve("thousand"));

    System.out.println(
        "report: 1000 receipts in %s s, %s times as long as 100, with the JVM's start"
            .formatted(Numbers.fixed(thousand, 2), Numbers.fixed(thousand / hundred, 1)));
    assertThat(thousand / hundred).isLessThan(12);
    assertThat(thousand).isLessThan(10);
  }

  /** The whole command in a JVM of its own, as a user waits for it. */
  private static double secondsToReport(int receipts, Path folder) {
    writeReceipts(receipts, folder);
    Path page = folder.resolve("page.html");
    List<String> command = OtherJvm.command(Main.class);
    command.addAll(List.of("report", folder.toString(), "-o", page.toString()));
    long start = System.nanoTime();
    Programs.Result result = Programs.run(command, Duration.ofMinutes(5));
    double seconds = Numbers.secondsSince(start);
    assertThat(result.output()).contains(" of " + receipts + " tests did not pass");
    System.out.println(receipts + " receipts: a page of " + page.toFile().length() / 1024 + " KiB");
    return seconds;
  }

  /** Nightly runs of five kinds of test on four machines. */
  private static void writeReceipts(int count, Path folder) {
    List<Supplier<ReceiptBuilder>> kinds =
        List.of(
            SampleReceipts::pass,
            SampleReceipts::regression,
            SampleReceipts::comparison,
            SampleReceipts::concurrency,
            SampleReceipts::sweep);
    String telemetry =
        IntStream.range(0, TELEMETRY_ROWS)
            .mapToObj(t -> t + ".000," + (7 * t + t % 3) + ".0," + (14000 + t) + ".0,9800,310.5\n")
            .collect(joining("", "t_s,server_cpu_s,rss_mib,vram_used_mib,gpu_power_w\n", ""));
    for (int i = 0; i < count; i++) {
      int day = i / 20;
      TestReceipt receipt =
          kinds
              .get(i % 5)
              .get()
              .machine("machine-" + i % 4)
              .serverBuild(9000 + day / 5)
              .started(Instant.parse("2026-01-01T02:00:00Z").plus(Duration.ofDays(day)))
              .build();
      Path file = SampleReceipts.write(receipt, folder.resolve("run-" + i));
      Disk.replace(file.resolveSibling("telemetry-1hz.csv"), telemetry);
    }
  }
}
