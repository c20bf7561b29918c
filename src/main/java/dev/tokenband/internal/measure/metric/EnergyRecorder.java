package dev.tokenband.internal.measure.metric;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.host.telemetry.EnergyMeter;
import dev.tokenband.internal.support.Numbers;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The energy of a sample, prefill included, over the tokens that it generated or embedded. */
final class EnergyRecorder implements MetricRecorder {
  // A GPU's power is a mean over as much as a second, and is read twice a second. That lag of
  // up to a second must stay within 5% of a run.
  private static final double SHORTEST_GPU_SECONDS = 20;

  private final EnergyMeter meter;
  private final @Nullable Placement placement;
  private final boolean gpuCountsTheCpu;
  private long tokens;

  EnergyRecorder(EnergyMeter meter, @Nullable Placement placement, Machine machine) {
    // The sensor of an AMD APU's graphics covers the whole chip.
    gpuCountsTheCpu =
        machine.cpu().contains("Radeon")
            && machine.gpus().stream().noneMatch(name -> name.contains("NVIDIA"));
    this.meter = meter;
    this.placement = placement;
  }

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    boolean embeds = record.request().tokens() == 0;
    tokens += embeds ? record.promptTokens() : record.response().lastTokens();
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    // The sensor of a part that does none of the work would pass any server.
    if (placement == null && meter.gpuJoules() != null) {
      return Optional.of(
          Distribution.absent(
              "the log does not show where the model runs, so the GPU's power may be that of an idle card. Raise the server's log level"));
    }
    return tokens == 0
        ? Optional.empty()
        : Optional.of(placement == null || placement == Placement.CPU ? onCpu() : onGpu());
  }

  private Distribution onCpu() {
    Double joules = meter.cpuJoules();
    return joules == null
        ? Distribution.absent(
            "no sensor counts the CPU's energy. It needs Linux, and leave to read"
                + " /sys/class/powercap/intel-rapl:*/energy_uj")
        : Distribution.of(joules / tokens).withCaveat("CPU packages");
  }

  private Distribution onGpu() {
    Double gpu = meter.gpuJoules();
    Double cpu = gpuCountsTheCpu ? null : meter.cpuJoules();
    if (gpu == null || gpu == 0) {
      return Distribution.absent(
          "no sensor tells the GPU's power. The doctor command says how to get one");
    }
    if (meter.seconds() < SHORTEST_GPU_SECONDS) {
      return Distribution.absent(
          "a run must last %s s for the GPU's power sensor to follow it. Raise tokens"
              .formatted(Numbers.plain(SHORTEST_GPU_SECONDS)));
    }
    return Distribution.of((gpu + requireNonNullElse(cpu, 0.0)) / tokens)
        .withCaveat(cpu == null ? "GPUs only" : "GPUs and CPU packages");
  }
}
