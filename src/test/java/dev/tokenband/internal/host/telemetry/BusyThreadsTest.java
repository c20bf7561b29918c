package dev.tokenband.internal.host.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class BusyThreadsTest {
  @Test
  void onlyWorkSinceTheWatchBeganCounts() throws Exception {
    ExecutorService other = Executors.newSingleThreadExecutor();
    try {
      long early = other.submit(BusyThreadsTest::work).get();
      BusyThreads busy = new BusyThreads(ProcessHandle.current().pid());
      long late = work();

      assertThat(busy.ids()).contains(late).doesNotContain(early);
    } finally {
      other.shutdown();
    }
  }

  /** Uses 0.2 s of CPU, and returns the kernel's id of this thread. */
  private static long work() throws IOException {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long until = threads.getCurrentThreadCpuTime() + 200_000_000;
    while (threads.getCurrentThreadCpuTime() < until) {
      Thread.onSpinWait();
    }
    return Long.parseLong(
        Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName().toString());
  }
}
