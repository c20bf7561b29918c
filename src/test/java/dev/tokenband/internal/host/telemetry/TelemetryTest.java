package dev.tokenband.internal.host.telemetry;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
@Timeout(60)
class TelemetryTest {
  private static final Gpus NO_GPU = new OshiGpus(List.of());
  private static final Duration OFTEN = Duration.ofMillis(20);

  @TempDir Path folder;

  @Test
  void splitsAChildsCpuTimeAtTheFirstToken() throws Exception {
    try (ShellProcess server = new ShellProcess();
        Telemetry telemetry = Telemetry.start(folder, NO_GPU, OFTEN)) {
      telemetry.watch(server);
      server.burn(10);
      Span span = telemetry.begin("run 1");
      server.burn(10);
      span.firstToken();
      awaitRow(row -> row.contains(",run 1,decode,"));
      server.burn(30);
      Span.Result result = span.end();

      assertThat(result.usage().prefillCpuS()).isBetween(0.09, 0.15);
      assertThat(result.usage().decodeCpuS()).isBetween(0.29, 0.35);
      assertThat(result.firstTokenS()).isBetween(result.startedS(), result.endedS());
      assertThat(result.usage().peakVramMib()).isNull();
    }
  }

  @Test
  void seesAMemoryPeakBetweenSamplesOnlyInItsOwnRun() throws Exception {
    try (ShellProcess server = new ShellProcess();
        Telemetry telemetry = Telemetry.start(folder, NO_GPU, Duration.ofHours(1))) {
      telemetry.watch(server);
      Span hungry = telemetry.begin("hungry");
      server.run("big=$(head -c 20000000 /dev/zero | tr '\\0' x); unset big");
      Double peak = hungry.end().usage().peakRssMib();
      Double later = telemetry.begin("modest").end().usage().peakRssMib();

      assertThat(peak).isGreaterThan(19);
      assertThat(later).isPositive().isLessThan(requireNonNull(peak) - 15);
    }
  }

  @Test
  void writesCountersAtEachRunsStartAndEnd() throws Exception {
    try (ShellProcess server = new ShellProcess();
        Telemetry telemetry = Telemetry.start(folder, NO_GPU, OFTEN)) {
      telemetry.watch(server);
      Span span = telemetry.begin("run 1");
      server.burn(5);
      span.end();
    }

    List<String> lines = Files.readAllLines(folder.resolve("memory-receipts.jsonl"));
    assertThat(lines).hasSize(2);
    JsonNode start = Json.MAPPER.readTree(lines.get(0));
    JsonNode end = Json.MAPPER.readTree(lines.get(1));
    assertThat(start.get("event").asText()).isEqualTo("start");
    assertThat(end.get("processes").asInt()).isEqualTo(2);
    assertThat(end.get("server_cpu_s").asDouble() - start.get("server_cpu_s").asDouble())
        .isGreaterThan(0.04);
    assertThat(end.get("vram_used_mib").isNull()).isTrue();
    String manual = Files.readString(Path.of("docs/file-formats.md"));
    end.fieldNames().forEachRemaining(key -> assertThat(manual).contains("`" + key + "`"));
    for (String column : rows().get(0).split(",", -1)) {
      assertThat(manual).contains("`" + column + "`");
    }
  }

  @Test
  void anAttachedOrDeadServerHasNoFigures() throws Exception {
    try (Telemetry telemetry = Telemetry.start(folder, NO_GPU, OFTEN)) {
      Span attached = telemetry.begin("attached");
      attached.firstToken();
      assertThat(attached.end().usage()).isEqualTo(Usage.UNKNOWN);

      ShellProcess server = new ShellProcess();
      telemetry.watch(server);
      server.close();
      assertThat(telemetry.begin("dead").end().usage()).isEqualTo(Usage.UNKNOWN);
    }
  }

  @Test
  void keepsTheHighestVramAndEndsItsQuery(@TempDir Path tools) throws Exception {
    FakeNvidiaSmi tool =
        new FakeNvidiaSmi(tools).answers("sensors", "0, 900, 12288, 20.5, 210, 405");
    try (ShellProcess server = new ShellProcess();
        Telemetry telemetry = Telemetry.start(folder, tool.gpus(), OFTEN)) {
      telemetry.watch(server);
      Span span = telemetry.begin("run 1");
      tool.answers("sensors", "0, 5006, 12288, 161.25, 1852, 7301");
      awaitRow(row -> row.endsWith(",5006,161.3,1852,7301,1"));
      tool.answers("sensors", "0, 4000, 12288, [N/A], 1852, 7301");
      awaitRow(row -> row.endsWith(",4000,,1852,7301,1"));

      assertThat(span.end().usage().peakVramMib()).isEqualTo(5006);
    }
    ProcessHandle.of(tool.lastPid()).ifPresent(query -> query.onExit().join());
  }

  @Test
  void aRunThatEndsBeforeTheGpuHasAnsweredWaitsForIt(@TempDir Path tools) throws Exception {
    FakeNvidiaSmi tool =
        new FakeNvidiaSmi(tools)
            .answers("delay", "0.5")
            .answers("sensors", "0, 5006, 12288, 20.5, 210, 405");
    try (ShellProcess server = new ShellProcess();
        Telemetry telemetry = Telemetry.start(folder, tool.gpus(), OFTEN)) {
      telemetry.watch(server);

      assertThat(telemetry.begin("run 1").end().usage().peakVramMib()).isEqualTo(5006);
    }
  }

  @Test
  void aLabelStaysOneInertCell() throws Exception {
    try (Telemetry telemetry = Telemetry.start(folder, NO_GPU, OFTEN)) {
      telemetry.begin("-ts 1,2 \"x\"\nmore").end();
    }

    assertThat(rows()).anyMatch(row -> row.contains(",\"'-ts 1,2 \"\"x\"\" more\",prefill,"));
  }

  @Test
  void aFileThatCannotBeWrittenStopsTheNextRun() throws Exception {
    try (Telemetry telemetry = Telemetry.start(folder, NO_GPU, OFTEN)) {
      Path full = Files.createSymbolicLink(folder.resolve("full"), Path.of("/dev/full"));
      Files.move(full, folder.resolve("telemetry-1hz.csv"), StandardCopyOption.ATOMIC_MOVE);

      assertThatThrownBy(
              () -> {
                while (true) {
                  telemetry.begin("run");
                  Thread.sleep(OFTEN.toMillis());
                }
              })
          .isInstanceOf(TokenbandException.class)
          .hasMessageContaining("telemetry-1hz.csv: the disk is full");
    }
    Files.delete(folder.resolve("telemetry-1hz.csv"));
  }

  private List<String> rows() throws IOException {
    return Files.readAllLines(folder.resolve("telemetry-1hz.csv"));
  }

  private void awaitRow(Predicate<String> wanted) throws Exception {
    while (rows().stream().noneMatch(wanted)) {
      Thread.sleep(10);
    }
  }
}
