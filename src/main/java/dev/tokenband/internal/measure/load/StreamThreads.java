package dev.tokenband.internal.measure.load;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.support.TokenbandException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Threads that each play one script after another. They only stamp and hand over; the thread that
 * owns this object makes the scripts and does the arithmetic.
 */
final class StreamThreads implements AutoCloseable {
  static final long POLL_NANOS = Duration.ofMillis(10).toNanos();

  private final LoadTarget target;
  private final InferenceClient client;
  private final List<Thread> threads = new ArrayList<>();
  private final ThreadPoolExecutor pool;
  // An empty element only wakes the owner: after the last script, or after a failure.
  private final BlockingQueue<Optional<RequestRecord>> records = new LinkedBlockingQueue<>();
  private final AtomicInteger unfinished = new AtomicInteger();
  private final OverlapCounter overlap = new OverlapCounter();
  private volatile @Nullable Throwable failure;
  private volatile boolean stopping;

  StreamThreads(LoadTarget target, int streams) {
    this.target = target;
    client = target.client();
    pool =
        new ThreadPoolExecutor(
            streams, streams, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), this::addThread);
    pool.prestartAllCoreThreads();
  }

  private Thread addThread(Runnable work) {
    Thread thread = LoadThreads.create("stream-" + (threads.size() + 1), work);
    threads.add(thread);
    return thread;
  }

  /**
   * Sends up to {@code most} scripts, until each stream has one to play and one in reserve. Returns
   * how many it sent.
   */
  int refill(int most) {
    int count = Math.min(most, 2 * threads.size() - unfinished.get());
    for (int i = 0; i < count; i++) {
      Script script = target.nextScript();
      unfinished.incrementAndGet();
      pool.execute(() -> play(script));
    }
    return count;
  }

  void stopAfterCurrentRequests() {
    stopping = true;
  }

  /** Whether every script has ended, and {@link #next} has nothing more to give. */
  boolean finished() {
    return unfinished.get() == 0 && records.isEmpty() && failure == null;
  }

  /**
   * The next finished request, if one comes in time.
   *
   * @throws TokenbandException as soon as any request has failed
   */
  Optional<RequestRecord> next(long waitNanos) {
    if (failure instanceof TokenbandException named) {
      throw named;
    }
    if (failure != null) {
      throw new IllegalStateException("A stream broke. Please report this as a bug.", failure);
    }
    try {
      return requireNonNullElse(records.poll(waitNanos, TimeUnit.NANOSECONDS), Optional.empty());
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("the streams", e);
    }
  }

  int mostAtOnce() {
    return overlap.peak();
  }

  List<Thread> threads() {
    return threads;
  }

  private void play(Script script) {
    try {
      if (!stopping) {
        ScriptPlayer.play(
            script,
            client,
            overlap::watch,
            record -> records.add(Optional.of(record)) && !stopping);
      }
    } catch (RuntimeException | Error e) {
      failure = e;
      stopping = true;
    }
    if (unfinished.decrementAndGet() == 0 || failure != null) {
      records.add(Optional.empty());
    }
  }

  /** Ends every request at once. */
  @Override
  public void close() {
    LoadThreads.stop(pool);
  }
}
