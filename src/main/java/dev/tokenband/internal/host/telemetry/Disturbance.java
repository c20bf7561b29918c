package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides from the counters before and after a run whether other load disturbed it. It is not told
 * the run's speed, so it cannot excuse a slow server.
 */
final class Disturbance {
  private static final double OTHER_CORES = 0.25;
  private static final double OTHER_SHARE_OF_CPUS = 0.05;
  private static final double STOLEN_SHARE = 0.05;
  private static final double THROTTLED_SHARE = 0.02;
  private static final double SWAPPED_PAGES_PER_S = 256;

  /** The user and system totals of both the server and this JVM may each lag by a tick. */
  private static final int PROCESS_TOTALS = 4;

  private final MachineCounters from;
  private final MachineCounters to;
  private final double seconds;

  private Disturbance(MachineCounters from, MachineCounters to) {
    this.from = from;
    this.to = to;
    seconds = Math.max(to.atS() - from.atS(), 1e-3);
  }

  static Optional<String> between(MachineCounters from, MachineCounters to) {
    Disturbance span = new Disturbance(from, to);
    List<String> evidence =
        Stream.of(span.otherLoad(), span.steal(), span.throttling(), span.swapping())
            .flatMap(Optional::stream)
            .toList();
    return evidence.isEmpty() ? Optional.empty() : Optional.of(String.join("; ", evidence));
  }

  /** Other processes' load is known only where the server's own CPU time can be subtracted. */
  private Optional<String> otherLoad() {
    Double server = ReadingMath.growth(from.serverCpuS(), to.serverCpuS());
    Double jvm = ReadingMath.growth(from.jvmCpuS(), to.jvmCpuS());
    int cpus = to.cpu().cpus();
    if (server == null || jvm == null || cpus != from.cpu().cpus()) {
      return Optional.empty();
    }
    double others = busyS() - server - jvm;
    double allowed =
        Math.max(OTHER_CORES, OTHER_SHARE_OF_CPUS * cpus) * seconds
            + (cpus + PROCESS_TOTALS) * to.cpu().tickS();
    if (others <= allowed) {
      return Optional.empty();
    }
    String cores = Numbers.fixed(Math.min(cpus, others / seconds), 1);
    return Optional.of("other processes used " + cores + " of " + Numbers.count(cpus, "CPU"));
  }

  /**
   * Time stolen by the hypervisor, as a share of the time that the CPUs wanted to run. Idle CPUs
   * lose none.
   */
  private Optional<String> steal() {
    Double stolen = ReadingMath.growth(from.cpu().stealS(), to.cpu().stealS());
    if (stolen == null) {
      return Optional.empty();
    }
    double wanted = Math.max(seconds, busyS() + stolen);
    if (stolen <= STOLEN_SHARE * wanted + to.cpu().cpus() * to.cpu().tickS()) {
      return Optional.empty();
    }
    return Optional.of(
        "the hypervisor stole " + Numbers.percent(stolen / wanted, 0) + " of the CPU time");
  }

  private Optional<String> throttling() {
    Double throttled = ReadingMath.growth(from.throttledS(), to.throttledS());
    if (throttled == null || throttled <= THROTTLED_SHARE * seconds) {
      return Optional.empty();
    }
    return Optional.of(
        "a cgroup's CPU quota throttled for " + Numbers.fixed(throttled * 1e3, 0) + " ms");
  }

  private Optional<String> swapping() {
    Double pages = ReadingMath.growth(from.swappedPages(), to.swappedPages());
    if (pages == null || pages <= SWAPPED_PAGES_PER_S * Math.max(1, seconds)) {
      return Optional.empty();
    }
    return Optional.of("the machine swapped " + Numbers.fixed(pages, 0) + " pages");
  }

  private double busyS() {
    return to.cpu().busyS() - from.cpu().busyS();
  }
}
