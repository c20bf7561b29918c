package dev.tokenband.internal.host.fence;

import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;

/** A Job Object, whose processes Windows ends when this JVM ends in any way. */
final class WindowsJob {
  private static final int EXTENDED_LIMITS = 9;
  private static final int LIMITS_BYTES = 144;
  private static final int FLAGS_OFFSET = 16;
  private static final int KILL_ON_JOB_CLOSE = 0x2000;
  private static final int SET_QUOTA_AND_TERMINATE = 0x0101;
  private static final NativeLibrary KERNEL = NativeLibrary.getInstance("kernel32");
  private static final Pointer JOB = create();

  private WindowsJob() {}

  private static Pointer create() {
    Pointer job = KERNEL.getFunction("CreateJobObjectW").invokePointer(new Object[2]);
    try (Memory limits = new Memory(LIMITS_BYTES)) {
      limits.clear();
      limits.setInt(FLAGS_OFFSET, KILL_ON_JOB_CLOSE);
      call("SetInformationJobObject", job, EXTENDED_LIMITS, limits, LIMITS_BYTES);
    }
    return job;
  }

  /** Its later children belong to the job too. A process that has ended already is no fault. */
  static void adopt(long pid) {
    Pointer process =
        KERNEL
            .getFunction("OpenProcess")
            .invokePointer(new Object[] {SET_QUOTA_AND_TERMINATE, 0, (int) pid});
    if (process != null) {
      call("AssignProcessToJobObject", JOB, process);
      call("CloseHandle", process);
    }
  }

  private static void call(String function, Object... arguments) {
    KERNEL.getFunction(function).invokeVoid(arguments);
  }
}
