package dev.tokenband.internal.host.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnergyMeterTest {
  @TempDir Path folder;
  private FakeRapl rapl;

  @BeforeEach
  void hideTheRealSensor() {
    rapl = new FakeRapl(folder);
  }

  @AfterEach
  void restoreIt() throws InterruptedException {
    rapl.close();
  }

  private static GpuReading drawing(double watts) {
    return new GpuReading(null, null, watts, null, null);
  }

  @Test
  void packagesAddUpAcrossAWrapAndOverlappingZonesAreLeftOut() {
    rapl.zone("intel-rapl:0", "package-0", 9_000_000);
    rapl.zone("intel-rapl:1", "package-1", 0);
    rapl.zone("intel-rapl:0:0", "core", 0);
    rapl.zone("intel-rapl:2", "psys", 0);
    EnergyMeter meter = new EnergyMeter(0, GpuReading.NONE);
    List.of("0", "1", "0:0", "2").forEach(zone -> rapl.count("intel-rapl:" + zone, 2_000_000));
    meter.observe(1, GpuReading.NONE);

    assertThat(meter.cpuJoules()).isEqualTo(3.0 + 2.0);
    assertThat(meter.gpuJoules()).isNull();
  }

  @Test
  void aCounterThatStandsStillOrGoesAwayIsNoSensor() throws IOException {
    rapl.zone("intel-rapl:0", "package-0", 5);
    EnergyMeter meter = new EnergyMeter(0, GpuReading.NONE);
    meter.observe(1, GpuReading.NONE);
    assertThat(meter.cpuJoules()).isNull();

    Files.delete(folder.resolve("intel-rapl:0/energy_uj"));
    meter.observe(2, GpuReading.NONE);
    assertThat(meter.cpuJoules()).isNull();
  }

  @Test
  void aGpusEnergyIsTheAreaUnderItsPowerAndAGapLosesIt() {
    EnergyMeter meter = new EnergyMeter(10, drawing(100));
    meter.observe(11, drawing(300));
    meter.observe(13, drawing(300));
    assertThat(meter.gpuJoules()).isEqualTo(200.0 + 600.0);

    meter.observe(14, GpuReading.NONE);
    meter.observe(15, drawing(300));
    meter.observe(16, drawing(300));
    assertThat(meter.gpuJoules()).isNull();
  }
}
