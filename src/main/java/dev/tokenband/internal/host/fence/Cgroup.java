package dev.tokenband.internal.host.fence;

import static java.util.stream.Collectors.toSet;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.support.KernelFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One server's cgroup, or the reason why it has none. The files of v1 and v2 differ in name, so
 * each job goes to whichever folder has a file for it.
 */
final class Cgroup {
  private static final Duration FREEZE_LIMIT = Duration.ofSeconds(5);

  private final List<Path> folders;
  private volatile String obstacle;
  private volatile boolean killedForMemory;
  private volatile @Nullable Path cpuFile;

  Cgroup(CgroupLayout layout) {
    folders = layout.folders();
    obstacle = layout.obstacle();
  }

  /** Throws only for invalid limits. If the host refuses, the result has no cgroup and says why. */
  void create(FencePlan plan) {
    try {
      for (Path folder : folders) {
        Files.createDirectory(folder);
        CgroupLimits.apply(plan, folder);
      }
    } catch (IOException e) {
      obstacle = "the host refused to set it up: " + e.getMessage();
    }
  }

  void admit(long pid) {
    try {
      for (Path folder : usable()) {
        KernelFiles.write(folder.resolve("cgroup.procs"), Long.toString(pid));
      }
    } catch (IOException e) {
      obstacle = "the host refused to move the server into it: " + e.getMessage();
    }
  }

  Optional<String> obstacle() {
    return obstacle.isEmpty() ? Optional.empty() : Optional.of(obstacle);
  }

  /** The processes that are in every one of the folders. */
  Set<Long> members() {
    return usable().stream()
        .map(Cgroup::membersOf)
        .reduce((some, others) -> some.stream().filter(others::contains).collect(toSet()))
        .orElse(Set.of());
  }

  private static Set<Long> membersOf(Path folder) {
    return KernelFiles.words(KernelFiles.read(folder.resolve("cgroup.procs"))).stream()
        .map(Long::valueOf)
        .collect(toSet());
  }

  /** Why the cgroup does not hold all of these processes. */
  Optional<String> breach(List<Long> pids) {
    Set<Long> members = members();
    return obstacle()
        .or(
            () ->
                pids.stream()
                    .filter(pid -> !members.contains(pid) && !ProcessStat.leaving(pid))
                    .findFirst()
                    .map(pid -> "the server's process " + pid + " has left its cgroup"));
  }

  Optional<CgroupCounters> counters() {
    if (file("cgroup.procs").isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new CgroupCounters(
            cpuUsageUsec(),
            number("cpu.stat", "throttled_usec ")
                .or(() -> number("cpu.stat", "throttled_time ").map(nanos -> nanos / 1000))
                .orElse(null),
            number("memory.current", "").or(() -> number("memory.usage_in_bytes", "")).orElse(null),
            number("memory.peak", "")
                .or(() -> number("memory.max_usage_in_bytes", ""))
                .orElse(null)));
  }

  @Nullable Long cpuUsageUsec() {
    Path file = cpuFile;
    if (file == null) {
      // On v1, cpu.stat may exist too, but without the usage.
      file = file("cpuacct.usage").or(() -> file("cpu.stat")).orElse(null);
      cpuFile = file;
    }
    String text = file == null ? "" : KernelFiles.read(file);
    if (text.startsWith("usage_usec ")) {
      return KernelFiles.number(KernelFiles.rest(text, "usage_usec "));
    }
    Long nanos = KernelFiles.number(text);
    return nanos == null ? null : nanos / 1000;
  }

  /** Empty where there is none. */
  Optional<Long> memoryLimit() {
    return number("memory.max", "").or(() -> number("memory.limit_in_bytes", ""));
  }

  boolean mayFreeze() {
    return file("cgroup.freeze")
        .or(() -> file("freezer.state"))
        .filter(Files::isWritable)
        .isPresent();
  }

  boolean killedForMemory() {
    Optional<Long> kills =
        number("memory.events", "oom_kill ").or(() -> number("memory.oom_control", "oom_kill "));
    if (kills.orElse(0L) > 0) {
      killedForMemory = true;
    }
    return killedForMemory;
  }

  /** Whether there is a freezer, and it has stopped every member. */
  boolean freeze() {
    if (set("cgroup.freeze", "1")) {
      return UninterruptibleWait.until(
          FREEZE_LIMIT, () -> number("cgroup.events", "frozen ").orElse(0L) == 1);
    }
    return set("freezer.state", "FROZEN")
        && UninterruptibleWait.until(FREEZE_LIMIT, () -> read("freezer.state").equals("FROZEN"));
  }

  void thaw() {
    if (!set("cgroup.freeze", "0")) {
      set("freezer.state", "THAWED");
    }
  }

  /** Reaches members that we may not signal, such as one started through sudo. Linux 5.14 on. */
  void kill() {
    set("cgroup.kill", "1");
  }

  /** Whether it is gone, which takes until the last member has exited. */
  boolean remove() {
    killedForMemory();
    return folders.stream()
        .map(Path::toFile)
        .allMatch(folder -> folder.delete() || !folder.exists());
  }

  private List<Path> usable() {
    return obstacle.isEmpty() ? folders : List.of();
  }

  private Optional<Path> file(String name) {
    return usable().stream()
        .map(folder -> folder.resolve(name))
        .filter(file -> file.toFile().exists())
        .findFirst();
  }

  private String read(String name) {
    return file(name).map(KernelFiles::read).orElse("");
  }

  private Optional<Long> number(String name, String key) {
    return Optional.ofNullable(KernelFiles.number(read(name), key));
  }

  private boolean set(String name, String value) {
    Optional<Path> file = file(name);
    try {
      if (file.isPresent()) {
        KernelFiles.write(file.get(), value);
      }
      return file.isPresent();
    } catch (IOException removedMeanwhile) {
      return false;
    }
  }
}
