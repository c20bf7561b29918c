package dev.tokenband.internal.host.fence;

import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The processes of one server. A daemon has lost its parent, so Linux is also searched for the
 * server's session, its cgroup and the marker in its environment.
 */
final class ProcessTree {
  private static final double RECENT_S = 1;

  private final ProcessHandle root;
  private final long rootStartTick;
  private final String marker;
  private final Cgroup cgroup;

  // A handle includes the start time, so it never matches a later process that reuses the pid.
  private final Map<Long, ProcessHandle> known = new LinkedHashMap<>();
  // Older than the server, so not worth reading again while their pids stay listed.
  private final Set<Long> elders = new HashSet<>();
  private boolean ownsSession;
  private long scannedAt;
  private boolean scanned;

  /** {@code earlier} are pids that were listed before the root was started. */
  ProcessTree(ProcessHandle root, List<Long> earlier, String marker, Cgroup cgroup) {
    this.root = root;
    this.marker = marker;
    this.cgroup = cgroup;
    Optional<ProcessStat> stat = ProcessStat.of(root.pid());
    rootStartTick = stat.map(ProcessStat::startTick).orElse(0L);
    ownsSession = stat.filter(found -> found.session() == root.pid()).isPresent();
    known.put(root.pid(), root);
    elders.addAll(earlier);
    elders.remove(root.pid());
  }

  /** What kill(1) may be given: minus the process group, or else the first process's pid. */
  synchronized OptionalLong target() {
    if (ownsSession) {
      return OptionalLong.of(-root.pid());
    }
    return root.isAlive() ? OptionalLong.of(root.pid()) : OptionalLong.empty();
  }

  /** The live processes, the first one first. */
  synchronized List<Long> scan() {
    forgetEnded();
    if (KernelFiles.ON_LINUX) {
      searchLinux();
    } else {
      List.copyOf(known.values()).stream()
          .flatMap(ProcessHandle::descendants)
          .forEach(child -> known.putIfAbsent(child.pid(), child));
    }
    scanned = true;
    scannedAt = System.nanoTime();
    return List.copyOf(known.keySet());
  }

  /** Like {@link #scan}, but cheap: it may lack a process born in the last second. */
  synchronized List<Long> recent() {
    if (!scanned || Numbers.secondsSince(scannedAt) > RECENT_S) {
      return scan();
    }
    forgetEnded();
    return List.copyOf(known.keySet());
  }

  /** One scan can miss a process that forks and exits under it. */
  boolean isEmpty() {
    return Stream.generate(this::scan).limit(2).allMatch(List::isEmpty);
  }

  /** Kills those found by the last scan. */
  synchronized void kill() {
    known.values().forEach(ProcessHandle::destroyForcibly);
    elders.clear(); // So that the scan that confirms the end reads every process again.
  }

  private void forgetEnded() {
    known
        .values()
        .removeIf(p -> !p.isAlive() || (KernelFiles.ON_LINUX && ProcessStat.of(p.pid()).isEmpty()));
  }

  private void searchLinux() {
    boolean rootWasAlive = root.isAlive();
    List<ProcessStat> younger = youngerThanRoot();
    ownsSession &= rootWasAlive || younger.stream().anyMatch(stat -> stat.session() == root.pid());
    Set<Long> inCgroup = cgroup.members();
    for (ProcessStat stat : younger) {
      if (!known.containsKey(stat.pid())
          && (inCgroup.contains(stat.pid())
              || (ownsSession && stat.session() == root.pid())
              || KernelFiles.read(KernelFiles.proc(stat.pid(), "environ")).contains(marker))) {
        adopt(stat);
      }
    }
    for (int before = 0; before != known.size(); ) {
      before = known.size();
      younger.stream().filter(stat -> known.containsKey(stat.parent())).forEach(this::adopt);
    }
  }

  private List<ProcessStat> youngerThanRoot() {
    List<Long> listed = ProcessStat.pids();
    elders.retainAll(new HashSet<>(listed));
    List<ProcessStat> younger = new ArrayList<>();
    for (Long pid : listed) {
      ProcessStat stat = elders.contains(pid) ? null : ProcessStat.of(pid).orElse(null);
      if (stat != null && stat.startTick() >= rootStartTick) {
        younger.add(stat);
      } else if (stat != null) {
        elders.add(pid);
      }
    }
    return younger;
  }

  private void adopt(ProcessStat stat) {
    ProcessHandle.of(stat.pid()).ifPresent(handle -> known.putIfAbsent(stat.pid(), handle));
  }
}
