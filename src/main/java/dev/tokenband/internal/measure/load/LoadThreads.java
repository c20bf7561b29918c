package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.support.TokenbandException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Makes and ends the threads of a load. */
public final class LoadThreads {
  private static final Duration STOP_LIMIT = Duration.ofSeconds(10);

  private LoadThreads() {}

  /** A daemon, so that a request that hangs cannot keep the JVM alive. */
  static Thread create(String name, Runnable work) {
    Thread thread = new Thread(work, "tokenband-" + name);
    thread.setDaemon(true);
    return thread;
  }

  /** Runs those requests on that many threads, and returns what each gave, in their order. */
  public static <T> List<T> inParallel(String name, int threads, List<Callable<T>> requests) {
    ExecutorService pool = Executors.newFixedThreadPool(threads, work -> create(name, work));
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> request : pool.invokeAll(requests)) {
        results.add(request.get());
      }
      return results;
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("the streams", e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof TokenbandException named ? named : new IllegalStateException(e);
    } finally {
      stop(pool);
    }
  }

  /** Interrupts every request, and waits for the threads so that none reaches the next sample. */
  static void stop(ExecutorService pool) {
    pool.shutdownNow();
    try {
      var unused = pool.awaitTermination(STOP_LIMIT.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
