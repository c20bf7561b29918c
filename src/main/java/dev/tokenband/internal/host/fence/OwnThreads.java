package dev.tokenband.internal.host.fence;

import dev.tokenband.internal.support.KernelFiles;
import java.util.BitSet;
import java.util.List;

/**
 * Keeps this JVM off the CPUs of pinned servers until it is closed. A compiler or collector thread
 * that lands there takes a whole time slice from one side of a comparison.
 */
public final class OwnThreads implements AutoCloseable {
  private static final long PID = ProcessHandle.current().pid();

  private final BitSet usual = CpuAffinity.of(PID);
  private final BitSet spare = (BitSet) usual.clone();

  private OwnThreads(List<Long> servers) {
    servers.forEach(server -> spare.andNot(CpuAffinity.of(server)));
  }

  /** Changes nothing where those processes may use all of this JVM's CPUs. */
  public static OwnThreads awayFrom(List<Long> servers) {
    OwnThreads threads = new OwnThreads(servers);
    threads.move(threads.usual, threads.spare);
    return threads;
  }

  /** Threads that began meanwhile have inherited the spare CPUs, and are set free too. */
  @Override
  public void close() {
    move(spare, usual);
  }

  private void move(BitSet from, BitSet to) {
    if (spare.isEmpty() || spare.equals(usual)) {
      return;
    }
    for (long thread : KernelFiles.idsIn(KernelFiles.proc(PID, "task"))) {
      if (CpuAffinity.of(thread).equals(from)) {
        CpuAffinity.set(thread, to);
      }
    }
  }
}
