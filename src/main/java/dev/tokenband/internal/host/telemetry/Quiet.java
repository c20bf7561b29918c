package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.TokenbandException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Waits for other load and leftover GPU memory to go, before a server starts. */
public final class Quiet {
  /** Long enough for the counters' ticks: outside Linux OSHI keeps them for 300 ms. */
  private static final Duration WINDOW = Duration.ofMillis(KernelFiles.ON_LINUX ? 200 : 2000);

  private static final long FALLING_MIB = 32;
  private static final long DESKTOP_MIB = 1536;
  private static final int NAMED_PROCESSES = 3;

  private Quiet() {}

  /**
   * Returns why the machine did not become quiet within the limit, or empty once it is.
   *
   * @param cpus the CPUs that the server will use, such as 0-3,8; empty for those of this JVM
   * @param serverEnv what the server gets beside this JVM's environment, which may choose its GPUs
   */
  public static Optional<String> await(
      Duration limit, String cpus, Map<String, String> serverEnv, Progress progress) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(serverEnv);
    return await(limit, cpus, progress, Machines.gpus().visibleTo(environment));
  }

  /**
   * As {@link #await}, for a server that is up already, and so may hold the GPU's memory itself.
   */
  public static Optional<String> awaitCpus(Duration limit, String cpus, Progress progress) {
    return await(limit, cpus, progress, new OshiGpus(List.of()));
  }

  static Optional<String> await(Duration limit, String cpus, Progress progress, Gpus gpus) {
    long startedAt = System.nanoTime();
    String cpuList =
        cpus.isBlank() ? ProcessReading.ofThisJvm().map(ProcessReading::cpuList).orElse("") : cpus;
    Progress seldom = progress.atMostEvery(Duration.ofSeconds(2));
    List<Machines.GpuMemory> gpuBefore = Machines.gpuMemory(gpus);
    while (true) {
      Optional<String> load = otherLoad(cpuList);
      List<Machines.GpuMemory> gpuNow = gpuBefore.isEmpty() ? gpuBefore : Machines.gpuMemory(gpus);
      Optional<String> leftover = leftover(gpuBefore, gpuNow);
      if (load.isEmpty() && leftover.isEmpty()) {
        return Optional.empty();
      }
      if (System.nanoTime() - startedAt >= limit.toNanos()) {
        return Optional.of(
            join(
                load.map(why -> why + named("busiest", busiest())),
                leftover.map(why -> why + named("held by", names(gpus.holders())))));
      }
      seldom.say("Waiting for a quiet machine: " + join(load, leftover));
      gpuBefore = gpuNow;
    }
  }

  /** Card by card: a little on each of eight cards is no leftover, and a lot on one of them is. */
  private static Optional<String> leftover(
      List<Machines.GpuMemory> before, List<Machines.GpuMemory> now) {
    return IntStream.range(0, Math.min(before.size(), now.size()))
        .mapToObj(card -> leftover(before.get(card), now.get(card)))
        .flatMap(Optional::stream)
        .findFirst();
  }

  /**
   * The desktop and the driver always hold some GPU memory. That much does not count as left over.
   */
  static Optional<String> leftover(Machines.GpuMemory before, Machines.GpuMemory now) {
    String amount = now.usedMib() + " of " + now.totalMib() + " MiB of GPU memory ";
    if (before.usedMib() - now.usedMib() > FALLING_MIB) {
      return Optional.of(amount + "is in use and still falling");
    }
    boolean held = now.usedMib() > Math.max(DESKTOP_MIB, now.totalMib() / 20);
    return held ? Optional.of(amount + "is in use") : Optional.empty();
  }

  private static Optional<String> otherLoad(String cpuList) {
    long startedAt = System.nanoTime();
    MachineCounters from = MachineCounters.read(0, cpuList, 0.0, null);
    pause();
    // A machine that has started this JVM has been busy.
    if (from.cpu().busyS() == 0) {
      return Optional.of("this system does not count CPU time, so other load is unknown");
    }
    return Disturbance.between(
        from, MachineCounters.read(Numbers.secondsSince(startedAt), cpuList, 0.0, null));
  }

  /** Names only: command lines may hold secrets. */
  private static List<String> busiest() {
    Map<Long, Double> before = new HashMap<>();
    otherProcesses().forEach(process -> before.put(process.pid(), process.cpuS()));
    pause();
    Map<String, Double> usedByName = new HashMap<>();
    for (ProcessReading now : otherProcesses()) {
      usedByName.merge(now.name(), now.cpuS() - before.getOrDefault(now.pid(), 0.0), Double::sum);
    }
    return usedByName.entrySet().stream()
        .filter(used -> used.getValue() > 1.5 * KernelFiles.TICK_S)
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .toList();
  }

  private static List<ProcessReading> otherProcesses() {
    return ProcessHandle.allProcesses()
        .filter(process -> !process.equals(ProcessHandle.current()))
        .flatMap(process -> ProcessReading.of(process.pid()).stream())
        .toList();
  }

  private static List<String> names(List<Long> pids) {
    return pids.stream()
        .flatMap(pid -> ProcessReading.of(pid).stream())
        .map(ProcessReading::name)
        .distinct()
        .toList();
  }

  private static String named(String role, List<String> names) {
    String first = String.join(", ", names.subList(0, Math.min(names.size(), NAMED_PROCESSES)));
    return names.isEmpty() ? "" : " (" + role + ": " + TextTable.oneLine(first) + ")";
  }

  private static String join(Optional<String> load, Optional<String> leftover) {
    return Stream.concat(load.stream(), leftover.stream()).collect(Collectors.joining("; "));
  }

  private static void pause() {
    try {
      Thread.sleep(WINDOW.toMillis());
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("a quiet machine", e);
    }
  }
}
