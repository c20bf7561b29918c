package dev.tokenband.internal.measure.metric;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.host.telemetry.EnergyMeter;
import dev.tokenband.internal.host.telemetry.FakeRapl;
import dev.tokenband.internal.host.telemetry.GpuEnergy;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnergyRecorderTest {
  @TempDir Path noCpuSensor;

  private Series energy(EnergyMeter meter, Placement placement) {
    ServerReport silent =
        new ServerReport(null, null, null, null, null, null, null, null, null, false, null);
    RequestRecord fiftyTokens =
        new RequestRecord(
            new Request(Prompt.ofText("a", 1), 50, false),
            new Response(0, 1, 2, 50, 1, 50, "", List.of(), silent),
            new ChunkTimes(),
            3,
            true);
    MetricRecorder recorder = new EnergyRecorder(meter, placement);
    recorder.add(fiftyTokens, TimeWindow.ALWAYS);
    recorder.add(fiftyTokens, TimeWindow.ALWAYS);
    return recorder
        .finish(Usage.UNKNOWN)
        .orElseThrow()
        .toSeries(new Cell(Metric.JOULES_PER_TOKEN, 1, 1), List.of());
  }

  @Test
  void aGpuCountsOnlyWhereTheModelRunsOnItAndForLongEnough() throws InterruptedException {
    try (FakeRapl absent = new FakeRapl(noCpuSensor)) {
      Series series = energy(GpuEnergy.steady(300, 4), Placement.GPU);
      assertThat(series.samples()).containsExactly(12.0);
      assertThat(series.caveat()).isEqualTo("GPUs only");

      assertThat(energy(GpuEnergy.steady(300, 4), Placement.CPU).withheld())
          .startsWith("no sensor counts the CPU's energy");
      assertThat(energy(GpuEnergy.steady(300, 1), Placement.GPU).withheld())
          .endsWith("Raise tokens");
    }
  }
}
