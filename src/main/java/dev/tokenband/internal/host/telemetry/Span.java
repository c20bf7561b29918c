package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.core.result.Usage;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One run or window, from just before its request to just after its last token. */
public final class Span {
  private final Telemetry telemetry;
  private final String label;
  private final ServerTree tree;
  private final ServerReading serverAtStart;
  private final String cpuList;
  private final MachineCounters start;
  private final AtomicReference<@Nullable Double> firstTokenS = new AtomicReference<>();

  // Created in advance, because a lambda's first use would delay the thread that times the tokens.
  private final Runnable splitJob = this::split;

  private volatile @Nullable Double cpuAtFirstTokenS;
  private volatile boolean splitDone;

  // Guarded by the telemetry's lock.
  private double startedS;
  private @Nullable Double peakRssMib;
  private @Nullable Double peakVramMib;
  private @Nullable Double rssAtEndMib;
  private @Nullable EnergyMeter energy;

  /**
   * Times are seconds since the telemetry began.
   *
   * @param disturbance the evidence that something else got in the way, if there is any
   */
  public record Result(
      Usage usage,
      double startedS,
      @Nullable Double firstTokenS,
      double endedS,
      @Nullable String disturbance) {}

  Span(Telemetry telemetry, String label, ServerTree tree) {
    this.telemetry = telemetry;
    this.label = label;
    this.tree = tree;
    tree.relist();
    serverAtStart = tree.read();
    cpuList = serverAtStart.cpuList();
    start = counters(serverAtStart);
  }

  void open() {
    GpuReading gpu = telemetry.gpu();
    observe(serverAtStart, gpu);
    telemetry.files().addReceipt(label, "start", start, serverAtStart, gpu);
    startedS = telemetry.nowS();
  }

  /**
   * Ends prefill. Only the first call counts. It reads one counter of the cgroup and returns:
   * waking another thread for that would take the server's core on a small machine.
   */
  public void firstToken() {
    if (firstTokenS.compareAndSet(null, telemetry.nowS())) {
      Double cpuS = tree.quickCpuS();
      if (cpuS == null) {
        telemetry.handOff(splitJob);
      } else {
        cpuAtFirstTokenS = cpuS;
        splitDone = true;
      }
    }
  }

  public Result end() {
    double endedS = telemetry.nowS();
    synchronized (telemetry.lock) {
      split();
      tree.relist();
      ServerReading server = tree.read();
      MachineCounters end = counters(server);
      // After a short first run, the newest reading may still be from before the model was loaded.
      GpuReading gpu =
          server.processes().isEmpty() ? telemetry.gpu() : telemetry.gpuSince(tree.watchedAt());
      TelemetryFiles.Phase phase = observe(server, gpu);
      rssAtEndMib = server.rssMib();
      telemetry.ended(this);
      telemetry.files().addReceipt(label, "end", end, server, gpu);
      telemetry.addRow(phase, server, gpu);
      Usage usage =
          new Usage(
              splitDone ? ReadingMath.rounded(phase.prefillCpuS()) : null,
              ReadingMath.rounded(phase.decodeCpuS()),
              ReadingMath.rounded(peakRssMib),
              ReadingMath.rounded(peakVramMib));
      String disturbance = Disturbance.between(start, end).orElse(null);
      return new Result(usage, startedS, firstTokenS.get(), endedS, disturbance);
    }
  }

  /** Counts energy from now on. Read the meter after {@link #end}. */
  public EnergyMeter meterEnergy() {
    GpuReading gpu = telemetry.gpuSince(tree.watchedAt());
    synchronized (telemetry.lock) {
      energy = new EnergyMeter(telemetry.nowS(), gpu);
      return energy;
    }
  }

  /** Known after {@link #end}. Memory that was given back makes it negative. */
  public Optional<Double> rssGrowthMib() {
    synchronized (telemetry.lock) {
      Double atStart = serverAtStart.rssMib();
      return atStart == null || rssAtEndMib == null
          ? Optional.empty()
          : Optional.of(rssAtEndMib - atStart);
    }
  }

  /** All the CPU time that the server has used so far. It can be read after {@link #end} too. */
  public Optional<Double> serverCpuS() {
    return Optional.ofNullable(tree.read().cpuS());
  }

  /** Updates the peaks with a sample, and returns the span's figures so far. */
  TelemetryFiles.Phase observe(ServerReading server, GpuReading gpu) {
    if (energy != null) {
      energy.observe(telemetry.nowS(), gpu);
    }
    peakRssMib = ReadingMath.max(peakRssMib, server.peakRssMibSince(serverAtStart));
    if (!server.processes().isEmpty()) { // An attached server's GPU may be in another machine.
      peakVramMib = ReadingMath.max(peakVramMib, gpu.usedMib());
    }
    if (!splitDone) {
      return new TelemetryFiles.Phase(
          label, "prefill", ReadingMath.growth(start.serverCpuS(), server.cpuS()), null);
    }
    return new TelemetryFiles.Phase(
        label,
        "decode",
        ReadingMath.growth(start.serverCpuS(), cpuAtFirstTokenS),
        ReadingMath.growth(cpuAtFirstTokenS, server.cpuS()));
  }

  private void split() {
    synchronized (telemetry.lock) {
      if (!splitDone && firstTokenS.get() != null) {
        ServerReading server = tree.read();
        cpuAtFirstTokenS = server.cpuS();
        splitDone = true;
        peakRssMib = ReadingMath.max(peakRssMib, server.rssMib());
      }
    }
  }

  private MachineCounters counters(ServerReading server) {
    return MachineCounters.read(telemetry.nowS(), cpuList, server.cpuS(), server.throttledS());
  }
}
