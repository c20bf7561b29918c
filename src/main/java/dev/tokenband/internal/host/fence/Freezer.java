package dev.tokenband.internal.host.fence;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Stops and resumes a server: by its cgroup's freezer where that holds all of it, else by signal.
 */
final class Freezer {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(5);

  private final ProcessTree tree;
  private final Cgroup cgroup;
  private final Lifeline lifeline;
  private boolean signalled;
  private long switchedAt;

  Freezer(ProcessTree tree, Cgroup cgroup, Lifeline lifeline) {
    this.tree = tree;
    this.cgroup = cgroup;
    this.lifeline = lifeline;
  }

  synchronized boolean freeze() {
    List<Long> pids = tree.recent();
    boolean contained = cgroup.breach(pids).isEmpty();
    switchedAt = System.nanoTime();
    if (contained && cgroup.freeze()) {
      return true;
    }
    cgroup.thaw();
    signalled = true;
    if (signal("STOP", pids)
        && UninterruptibleWait.until(
            STOP_LIMIT, () -> pids.stream().allMatch(ProcessStat::stopped))) {
      return true;
    }
    thaw();
    return false;
  }

  /** The kernel has woken every thread by the time either request returns. */
  synchronized void thaw() {
    switchedAt = System.nanoTime();
    cgroup.thaw();
    if (signalled) {
      signalled = false;
      signal("CONT", tree.recent());
    }
  }

  private boolean signal(String name, List<Long> pids) {
    List<Long> targets = new ArrayList<>(pids);
    tree.target().ifPresent(target -> targets.add(0, target));
    switchedAt = System.nanoTime();
    return lifeline.signal(name, targets);
  }

  synchronized long switchedAt() {
    return switchedAt;
  }
}
