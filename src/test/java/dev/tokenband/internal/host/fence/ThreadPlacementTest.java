package dev.tokenband.internal.host.fence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.internal.support.KernelFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/**
 * Sleeping processes stand for a server's threads. The kernel's own list says where each may run.
 */
@EnabledOnOs(OS.LINUX)
class ThreadPlacementTest {
  private static final long SELF = ProcessHandle.current().pid();

  private final List<Process> sleepers = new ArrayList<>();
  private int[] cpus;

  @BeforeEach
  void findTwoCpus() {
    cpus = CpuAffinity.of(SELF).stream().toArray();
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "needs two CPUs");
  }

  @AfterEach
  void endTheSleepers() {
    sleepers.forEach(Process::destroyForcibly);
  }

  private long threadOn(int... allowed) throws IOException {
    Process sleeper = new ProcessBuilder("sleep", "300").start();
    sleepers.add(sleeper);
    BitSet set = new BitSet();
    for (int cpu : allowed) {
      set.set(cpu);
    }
    CpuAffinity.set(sleeper.pid(), set);
    return sleeper.pid();
  }

  private static String allowed(long thread) {
    return KernelFiles.value(
        KernelFiles.read(KernelFiles.proc(thread, "status")), "Cpus_allowed_list:");
  }

  private static List<String> duringThaw(List<Long> threads) {
    List<String> seen = new ArrayList<>();
    CrowdedThreads.of(threads).spreadDuring(() -> threads.forEach(id -> seen.add(allowed(id))));
    return seen;
  }

  @Test
  void asManyThreadsAsCpusWakeOnOneEachAndAreFreeAgain() throws IOException {
    List<Long> threads = List.of(threadOn(cpus[0], cpus[1]), threadOn(cpus[0], cpus[1]));
    String both = allowed(threads.get(0));

    assertThat(duringThaw(threads)).containsExactly("" + cpus[0], "" + cpus[1]);
    assertThat(threads).map(ThreadPlacementTest::allowed).containsOnly(both);
  }

  @Test
  void theyAreFreeAgainAfterAThawThatFails() throws IOException {
    List<Long> threads = List.of(threadOn(cpus[0], cpus[1]), threadOn(cpus[0], cpus[1]));
    String both = allowed(threads.get(0));
    Runnable failing =
        () -> {
          throw new IllegalStateException();
        };

    assertThatIllegalStateException()
        .isThrownBy(() -> CrowdedThreads.of(threads).spreadDuring(failing));
    assertThat(threads).map(ThreadPlacementTest::allowed).containsOnly(both);
  }

  /** Binding two threads to one CPU is a fault of the server's, and must stay measurable. */
  @Test
  void threadsThatTheServerBoundStayWhereTheyAre() throws IOException {
    assertThat(duringThaw(List.of(threadOn(cpus[1]), threadOn(cpus[1]))))
        .containsOnly("" + cpus[1]);
  }

  @Test
  void aThreadWithACpuToSpareIsLeftAlone() throws IOException {
    long thread = threadOn(cpus[0], cpus[1]);

    assertThat(duringThaw(List.of(thread))).containsExactly(allowed(thread));
  }

  @Test
  @SuppressWarnings("try")
  void ourThreadsLeaveAPinnedServersCpuAndComeBack() throws IOException {
    String usual = allowed(SELF);

    try (OwnThreads away = OwnThreads.awayFrom(List.of(threadOn(cpus[1])))) {
      assertThat(CpuAffinity.of(SELF).stream()).contains(cpus[0]).doesNotContain(cpus[1]);
    }
    assertThat(allowed(SELF)).isEqualTo(usual);
  }

  @Test
  @SuppressWarnings("try")
  void theyStayWhereAServerMayUseEveryCpu() throws IOException {
    String usual = allowed(SELF);

    try (OwnThreads away = OwnThreads.awayFrom(List.of(threadOn(cpus)))) {
      assertThat(allowed(SELF)).isEqualTo(usual);
    }
  }
}
