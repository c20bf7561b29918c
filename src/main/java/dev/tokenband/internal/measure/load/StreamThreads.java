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
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Threads that each play one script after another. They only stamp and hand over; the thread that
 * owns this object makes the scripts and does the arithmetic.
 */
final class StreamThreads implements AutoCloseable {
  static final long POLL_NANOS = Duration.ofMillis(10).toNanos();
  private static final Duration STOP_LIMIT = Duration.ofSeconds(10);

  private final InferenceClient client;
  // An empty element ends a thread in the one queue, and wakes the owner in the other.
  private final BlockingQueue<Optional<Script>> scripts = new LinkedBlockingQueue<>();
  private final BlockingQueue<Optional<RequestRecord>> records = new LinkedBlockingQueue<>();
  private final AtomicInteger unfinished = new AtomicInteger();
  private final OverlapCounter overlap = new OverlapCounter();
  private final List<Thread> threads = new ArrayList<>();
  private final CountDownLatch running;
  private volatile @Nullable Throwable failure;
  private volatile boolean stopping;

  StreamThreads(InferenceClient client, int count) {
    this.client = client;
    running = new CountDownLatch(count);
    for (int i = 1; i <= count; i++) {
      Thread thread = new Thread(this::work, "tokenband-stream-" + i);
      thread.setDaemon(true);
      threads.add(thread);
    }
    threads.forEach(Thread::start);
  }

  /** The script starts as soon as a stream is free. */
  void send(Script script) {
    unfinished.incrementAndGet();
    scripts.add(Optional.of(script));
  }

  /** Those that are playing, and those that wait for a stream. */
  int unfinishedScripts() {
    return unfinished.get();
  }

  void stopWhenAllAreSent() {
    threads.forEach(thread -> scripts.add(Optional.empty()));
  }

  void stopAfterCurrentRequests() {
    stopping = true;
    scripts.clear();
    stopWhenAllAreSent();
  }

  boolean finished() {
    return running.getCount() == 0 && records.isEmpty() && failure == null;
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

  private void work() {
    try {
      for (Optional<Script> next = scripts.take(); next.isPresent(); next = scripts.take()) {
        ScriptPlayer.play(
            next.get(),
            client,
            overlap::watch,
            record -> records.add(Optional.of(record)) && !stopping);
        unfinished.decrementAndGet();
      }
    } catch (InterruptedException e) {
      // Closed while it had nothing to send.
    } catch (RuntimeException | Error e) {
      failure = e;
    } finally {
      running.countDown();
      records.add(Optional.empty());
    }
  }

  /** Ends every request at once. */
  @Override
  public void close() {
    threads.forEach(Thread::interrupt);
    try {
      var unused = running.await(STOP_LIMIT.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
