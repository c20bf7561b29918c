package dev.tokenband.internal.host.fence;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The CPUs that a thread may run on. Java has no call for that. */
final class CpuAffinity {
  // As in the C library's cpu_set_t.
  private static final int WORDS = 16;
  private static final NativeLong BYTES = new NativeLong((long) WORDS * Long.BYTES);
  private static final @Nullable Scheduler SCHEDULER = load();

  private CpuAffinity() {}

  private interface Scheduler extends Library {
    int sched_getaffinity(int thread, NativeLong bytes, long[] mask);

    int sched_setaffinity(int thread, NativeLong bytes, long[] mask);
  }

  private static @Nullable Scheduler load() {
    try {
      return Native.load("c", Scheduler.class);
    } catch (LinkageError unavailable) {
      return null;
    }
  }

  /** Empty if the thread has ended, or the host does not say. */
  static BitSet of(long thread) {
    long[] mask = new long[WORDS];
    return SCHEDULER != null && SCHEDULER.sched_getaffinity((int) thread, BYTES, mask) == 0
        ? BitSet.valueOf(mask)
        : new BitSet();
  }

  /** Does nothing to a thread that has ended, or is another user's. */
  static void set(long thread, BitSet cpus) {
    if (SCHEDULER != null) {
      SCHEDULER.sched_setaffinity((int) thread, BYTES, Arrays.copyOf(cpus.toLongArray(), WORDS));
    }
  }
}
