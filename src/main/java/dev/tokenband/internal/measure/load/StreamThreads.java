package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.support.TokenbandException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * Threads that each send one request after another. They only stamp and hand over; the thread that
 * owns this object prepares the prompts and does the arithmetic.
 */
final class StreamThreads implements AutoCloseable {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(10);

  private final InferenceClient client;
  private final BlockingQueue<Optional<Request>> asks = new LinkedBlockingQueue<>();
  private final BlockingQueue<Answer> answers = new LinkedBlockingQueue<>();
  private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
  private final ChunkTimes.Overlap overlap = new ChunkTimes.Overlap();
  private final List<Thread> threads = new ArrayList<>();
  private final CountDownLatch running;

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

  /** Each request goes out as soon as a stream is free. */
  void send(List<Request> more) {
    more.forEach(ask -> asks.add(Optional.of(ask)));
  }

  /** Drops what has not gone out, and lets the requests in flight end. */
  void finish() {
    asks.clear();
    threads.forEach(thread -> asks.add(Optional.empty()));
  }

  boolean finished() {
    return running.getCount() == 0 && answers.isEmpty() && failures.isEmpty();
  }

  /**
   * The next answer, if one comes in time.
   *
   * @throws TokenbandException as soon as any request has failed
   */
  Optional<Answer> next(long waitNanos) {
    Throwable failure = failures.peek();
    if (failure instanceof TokenbandException named) {
      throw named;
    }
    if (failure != null) {
      throw new IllegalStateException("A stream broke. Please report this as a bug.", failure);
    }
    try {
      return Optional.ofNullable(answers.poll(waitNanos, TimeUnit.NANOSECONDS));
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("the streams", e);
    }
  }

  int failures() {
    return failures.size();
  }

  int mostAtOnce() {
    return overlap.peak();
  }

  List<Thread> threads() {
    return threads;
  }

  private void work() {
    try {
      for (Optional<Request> ask = asks.take(); ask.isPresent(); ask = asks.take()) {
        ChunkTimes trace = new ChunkTimes(ask.get(), overlap);
        Response response = client.generate(ask.get(), trace);
        trace.end();
        answers.add(new Answer(ask.get(), response, trace, System.nanoTime()));
      }
    } catch (InterruptedException e) {
      // Closed while it had nothing to send.
    } catch (RuntimeException | Error e) {
      failures.add(e);
    } finally {
      running.countDown();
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
