package dev.tokenband.internal.measure.metric;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.host.telemetry.Span;
import dev.tokenband.internal.server.launch.Readiness;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.support.Numbers;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** The metrics of a server's process, which are recorded only for a test that asks for them. */
public final class ProcessRecorders {

  // Thread pools spin for a moment after their last job, and that is no fault.
  private static final Duration SETTLING = Duration.ofMillis(250);
  private static final Duration IDLE_WINDOW = Duration.ofSeconds(1);

  private ProcessRecorders() {}

  /**
   * The recorders for one sample of those that are {@code wanted}.
   *
   * @param samples how many samples the test declares
   * @param idlesAfter whether the server may be left idle after this sample
   */
  public static Map<Metric, MetricRecorder> create(
      Collection<Metric> wanted, RunningServer server, Span span, int samples, boolean idlesAfter) {

    Map<Metric, MetricRecorder> recorders = new EnumMap<>(Metric.class);
    recorders.put(
        Metric.STARTUP_MS,
        usage -> Optional.of(Distribution.partOfOne(1000 * server.loadSeconds())));
    // Each sample's growth is scaled to the declared number of samples. Their mean is then the
    // growth of that many, also where a band or a comparison takes more.
    recorders.put(
        Metric.RSS_GROWTH_MIB,
        usage -> span.rssGrowthMib().map(mib -> Distribution.partOfOne(mib * samples)));
    recorders.put(Metric.IDLE_CPU, usage -> idlesAfter ? idleCores(span) : Optional.empty());
    if (wanted.contains(Metric.JOULES_PER_TOKEN)) {
      recorders.put(
          Metric.JOULES_PER_TOKEN,
          new EnergyRecorder(
              span.meterEnergy(), server.setup().facts().placement(), Machines.describe()));
    }

    recorders.keySet().retainAll(wanted);
    if (!recorders.isEmpty() && server.process().isEmpty()) {
      String why = "it needs a server that the test starts, and this one was attached to";
      recorders.replaceAll((metric, recorder) -> usage -> Optional.of(Distribution.absent(why)));
    }
    if (wanted.contains(Metric.PEAK_VRAM_MIB)) {
      recorders.put(
          Metric.PEAK_VRAM_MIB,
          usage ->
              Optional.ofNullable(usage.peakVramMib())
                  .map(mib -> vram(mib, requireNonNullElse(server.setup().facts().gpuMib(), 0.0))));
    }
    return recorders;
  }

  /**
   * An APU keeps its model in memory that the sensor leaves out. The log's figure is rounded, hence
   * the tenth.
   */
  static Distribution vram(double sensedMib, double loggedMib) {
    return sensedMib >= 0.9 * loggedMib
        ? Distribution.of(sensedMib)
        : Distribution.absent(
            "the sensor shows %s MiB, but the log puts %s MiB on the GPU, so it misses shared memory. Judge PEAK_RSS_MIB or @ExpectPlacement instead"
                .formatted(Math.round(sensedMib), Math.round(loggedMib)));
  }

  private static Optional<Distribution> idleCores(Span span) {
    Readiness.pause(SETTLING.toMillis());
    long began = System.nanoTime();
    Optional<Double> before = span.serverCpuS();
    Readiness.pause(IDLE_WINDOW.toMillis());
    return before
        .flatMap(start -> span.serverCpuS().map(end -> end - start))
        .map(cpuS -> Distribution.of(cpuS / Numbers.secondsSince(began)));
  }
}
