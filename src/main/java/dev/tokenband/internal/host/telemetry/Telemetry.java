package dev.tokenband.internal.host.telemetry;

import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Samples one test's server and machine into telemetry-1hz.csv and memory-receipts.jsonl. */
public final class Telemetry implements AutoCloseable {
  private static final Duration HALF_SECOND = Duration.ofMillis(500);

  /** Guards this object and its spans. The thread that stamps a stream never takes it. */
  final Object lock = new Object();

  private final long startedAt = System.nanoTime();
  private final TelemetryFiles files;
  private final @Nullable Double stealAtStartS = CpuTimes.read("").stealS();
  private final Gpus.Feed gpus;
  private final ScheduledThreadPoolExecutor sampler =
      new ScheduledThreadPoolExecutor(
          1,
          job -> Machines.daemon(job, "tokenband-telemetry"),
          new ThreadPoolExecutor.DiscardPolicy());

  private ServerTree tree = new ServerTree(null);
  private @Nullable Span current;
  private @Nullable RuntimeException samplerFailure;
  private long ticks;

  private Telemetry(Path folder, Gpus gpus) {
    files = new TelemetryFiles(folder);
    this.gpus = gpus.openFeed();
  }

  /** Creates both files, replacing those of an earlier run. */
  public static Telemetry start(Path folder) {
    return start(folder, Machines.gpus(), HALF_SECOND);
  }

  static Telemetry start(Path folder, Gpus gpus, Duration tick) {
    Telemetry telemetry = new Telemetry(folder, gpus);
    var unused =
        telemetry.sampler.scheduleAtFixedRate(
            telemetry::tick, 0, tick.toNanos(), TimeUnit.NANOSECONDS);
    return telemetry;
  }

  /** The server to meter from the next span on. Null is none, or one that was attached to. */
  public void watch(@Nullable ServerProcess process) {
    synchronized (lock) {
      tree = new ServerTree(process);
      current = null;
    }
  }

  /**
   * Starts a span, which replaces one that never ended.
   *
   * @throws TokenbandException if a sample since the start could not be written
   */
  public Span begin(String label) {
    synchronized (lock) {
      if (samplerFailure != null) {
        throw new TokenbandException(
            samplerFailure instanceof TokenbandException
                ? String.valueOf(samplerFailure.getMessage())
                : "Telemetry stopped: " + samplerFailure + ". Please report this as a bug.",
            samplerFailure);
      }
      Span span = new Span(this, label, tree);
      span.open();
      current = span;
      return span;
    }
  }

  @Override
  public void close() {
    synchronized (lock) {
      sampler.shutdown();
      gpus.close();
    }
  }

  double nowS() {
    return Numbers.secondsSince(startedAt);
  }

  TelemetryFiles files() {
    return files;
  }

  GpuReading gpu() {
    return sampler.isShutdown() ? GpuReading.NONE : gpus.latest();
  }

  GpuReading gpuSince(long moment) {
    gpus.awaitSince(moment);
    return gpu();
  }

  void handOff(Runnable job) {
    sampler.execute(job);
  }

  @SuppressWarnings("ReferenceEquality")
  void ended(Span span) {
    if (current == span) {
      current = null;
    }
  }

  void addRow(TelemetryFiles.Phase phase, ServerReading server, GpuReading gpu) {
    files.addRow(
        nowS(), phase, server, ReadingMath.growth(stealAtStartS, CpuTimes.read("").stealS()), gpu);
  }

  private void tick() {
    synchronized (lock) {
      try {
        if (!sampler.isShutdown() && samplerFailure == null) {
          sample();
        }
      } catch (RuntimeException e) {
        samplerFailure = e;
      }
    }
  }

  /** Every second tick gets a row, and every tick where a GPU answers. */
  private void sample() {
    GpuReading gpu = gpu();
    if (ticks++ % 2 == 0 || gpu.answers()) {
      tree.relistIfDue();
      ServerReading server = tree.read();
      addRow(
          current == null ? TelemetryFiles.Phase.IDLE : current.observe(server, gpu), server, gpu);
    }
  }
}
