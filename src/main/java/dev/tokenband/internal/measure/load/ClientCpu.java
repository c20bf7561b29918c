package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.support.Numbers;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Notices when our own threads work so hard that they, and not the server, set the figures. */
final class ClientCpu {
  private static final double SHARE_OF_ONE_CPU = 0.8;
  private static final double SHARE_OF_MACHINE = 0.25;
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private final long[] ids;
  private final long[] before;
  private final long startedAt = System.nanoTime();

  /** Meters these threads and the calling one from now on. */
  ClientCpu(List<Thread> streams) {
    ids =
        Stream.concat(streams.stream(), Stream.of(Thread.currentThread()))
            .mapToLong(Thread::getId)
            .toArray();
    before = Arrays.stream(ids).map(ClientCpu::cpuNanos).toArray();
  }

  private static long cpuNanos(long thread) {
    return THREADS.isThreadCpuTimeSupported() ? THREADS.getThreadCpuTime(thread) : 0;
  }

  Optional<String> distortion() {
    double elapsed = (double) (System.nanoTime() - startedAt);
    DoubleSummaryStatistics shares =
        IntStream.range(0, ids.length)
            .mapToDouble(i -> Math.max(0, cpuNanos(ids[i]) - before[i]) / elapsed)
            .summaryStatistics();
    return distortion(shares.getMax(), shares.getSum(), Runtime.getRuntime().availableProcessors());
  }

  static Optional<String> distortion(double busiestThread, double cpusUsed, int cpus) {
    if (busiestThread > SHARE_OF_ONE_CPU) {
      return Optional.of(
          "one of the client's threads was busy "
              + Numbers.percent(busiestThread, 0)
              + " of the time, so it may not have kept up with the server");
    }
    if (cpusUsed > SHARE_OF_MACHINE * cpus) {
      return Optional.of(
          "the client itself used "
              + Numbers.fixed(cpusUsed, 1)
              + " of "
              + cpus
              + " CPUs; use fewer streams, or give the test's JVM more CPUs");
    }
    return Optional.empty();
  }
}
