package dev.tokenband.internal.measure.metric;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.host.telemetry.EnergyMeter;
import dev.tokenband.internal.host.telemetry.FakeRapl;
import dev.tokenband.internal.host.telemetry.GpuEnergy;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.SampleReceipts;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnergyRecorderTest {
  @TempDir Path noCpuSensor;

  private Series energy(EnergyMeter meter, Placement placement) {
    return energy(meter, placement, SampleReceipts.pass().build().machine());
  }

  private Series energy(EnergyMeter meter, Placement placement, Machine machine) {
    ServerReport silent =
        new ServerReport(null, null, null, null, null, null, null, null, null, false, null);
    RequestRecord fiftyTokens =
        new RequestRecord(
            new Request(Prompt.ofText("a", 1), 50, false),
            new Response(0, 1, 2, 50, 1, 50, "", List.of(), silent),
            new ChunkTimes(),
            3,
            true);
    MetricRecorder recorder = new EnergyRecorder(meter, placement, machine);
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
      Series series = energy(GpuEnergy.steady(30, 40), Placement.GPU);
      assertThat(series.samples()).containsExactly(12.0);
      assertThat(series.caveat()).isEqualTo("GPUs only");

      assertThat(energy(GpuEnergy.steady(300, 4), Placement.CPU).withheld())
          .startsWith("no sensor counts the CPU's energy");
      assertThat(energy(GpuEnergy.steady(300, 4), Placement.GPU).withheld())
          .endsWith("Raise tokens");
      assertThat(energy(GpuEnergy.steady(30, 40), null).withheld()).contains("idle card");
    }
  }

  @Test
  void theChipOfAnApuIsCountedOnce() throws InterruptedException {
    ObjectNode apu = Json.MAPPER.valueToTree(SampleReceipts.pass().build().machine());
    apu.put("cpu", "AMD RYZEN AI MAX+ 395 w/ Radeon 8060S").putArray("gpus").add("Radeon 8060S");
    try (FakeRapl rapl = new FakeRapl(noCpuSensor)) {
      rapl.show(1);
      EnergyMeter meter = GpuEnergy.steady(30, 40, () -> rapl.show(9));

      assertThat(
              energy(meter, Placement.GPU, Json.MAPPER.convertValue(apu, Machine.class)).samples())
          .containsExactly(12.0);
      assertThat(energy(meter, Placement.GPU).samples()).containsExactly(12.08);
    }
  }

  @Test
  void videoMemoryBelowTheLogsFigureIsWithheld() {
    Cell cell = new Cell(Metric.PEAK_VRAM_MIB, 1, 1);

    assertThat(ProcessRecorders.vram(512, 60_000).toSeries(cell, List.of()).withheld())
        .contains("shared memory");
    assertThat(ProcessRecorders.vram(61_000, 60_000).toSeries(cell, List.of()).samples())
        .containsExactly(61_000.0);
  }
}
