package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.LostRequest;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TokenbandException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Gives each script a pooled thread, which sleeps until the script is due and then plays it. */
final class SenderThreads implements Senders {
  private static final long SCAN_NANOS = Duration.ofMillis(50).toNanos();
  private static final long PARK_WHILE_FROZEN_NANOS = 200_000;

  private final InferenceClient client;
  private final SampleClock clock;
  private final Duration timeOut;
  private final long lastTurnNanos;
  private final Set<Flight> flights = new HashSet<>();
  private final Queue<Consumer<Listener>> events = new ConcurrentLinkedQueue<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(work -> LoadThreads.create("arrival", work));
  private long scannedAt;

  SenderThreads(LoadTarget target, Duration timeOut, long lastTurnNanos) {
    client = target.client();
    clock = target.clock();
    this.timeOut = timeOut;
    this.lastTurnNanos = lastTurnNanos;
    scannedAt = clock.now();
  }

  @Override
  public void send(Script script, long dueNanos) {
    Flight flight = new Flight(script, dueNanos);
    flights.add(flight);
    threads.execute(flight.task);
  }

  @Override
  public int unfinished() {
    return flights.size();
  }

  @Override
  public boolean awaitsAnyDueBy(long nanos) {
    return flights.stream().anyMatch(flight -> flight.due <= nanos);
  }

  /** It sleeps through the wait, so that an ending request wakes no second thread. */
  @Override
  public void poll(long waitNanos, Listener listener) {
    LockSupport.parkNanos(waitNanos);
    if (Thread.currentThread().isInterrupted()) {
      throw TokenbandException.interrupted("the arrivals", new InterruptedException());
    }
    for (int waiting = events.size(); waiting > 0; waiting--) {
      events.remove().accept(listener);
    }
    long now = clock.now();
    if (now - scannedAt >= SCAN_NANOS) {
      scannedAt = now;
      flights.forEach(flight -> flight.expireIfDue(now));
    }
  }

  @Override
  public void close() {
    LoadThreads.stop(threads);
  }

  /**
   * One script. Its own thread and the time-out can both end a request, and only the first of them
   * reports it.
   */
  private final class Flight {
    private final FutureTask<Boolean> task;
    private volatile long due;
    private volatile boolean answering;
    private boolean followUp;
    private boolean betweenTurns;
    private boolean over;

    Flight(Script script, long due) {
      this.due = due;
      task = new FutureTask<>(() -> play(script), true);
    }

    private void play(Script script) {
      try {
        ScriptPlayer.play(script, client, this::beginTurn, this::endTurn);
        end(listener -> {});
      } catch (TokenbandException e) {
        lose(false, String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
      } catch (RuntimeException | Error e) {
        end(
            listener -> {
              throw new IllegalStateException("A sender broke. Please report this as a bug.", e);
            });
      }
    }

    private StreamObserver beginTurn(Request request) {
      synchronized (this) {
        followUp = request.followUp();
        if (betweenTurns) {
          betweenTurns = false;
          answering = false;
          due = clock.now();
        }
      }
      // A frozen server's clock stands still. Its sender then sleeps longer, so as not to spin.
      long before = Long.MAX_VALUE;
      for (long left = due - clock.now(); left > 0; left = due - clock.now()) {
        LockSupport.parkNanos(left == before ? Math.max(left, PARK_WHILE_FROZEN_NANOS) : left);
        before = left;
        if (Thread.currentThread().isInterrupted()) {
          throw TokenbandException.interrupted("a request's time", new InterruptedException());
        }
      }
      return (nanos, tokensSoFar) -> answering = true;
    }

    private synchronized boolean endTurn(RequestRecord record) {
      if (over) {
        return false;
      }
      RequestRecord scheduled = record.dueAt(due);
      events.add(listener -> listener.ended(scheduled));
      betweenTurns = true;
      return clock.now() < lastTurnNanos;
    }

    synchronized void expireIfDue(long now) {
      long limit = timeOut.toNanos() * (answering ? LostRequest.STREAMING_FACTOR : 1);
      if (!over && !betweenTurns && now - due > limit) {
        lose(
            true,
            (answering ? "it had not ended after " : "it had no token after ")
                + Numbers.duration(limit / 1e9));
        task.cancel(true);
      }
    }

    private void lose(boolean timedOut, String why) {
      LostRequest lost = new LostRequest(due, timeOut.toNanos() / 1e6, timedOut, followUp, why);
      end(listener -> listener.lost(lost));
    }

    private synchronized void end(Consumer<Listener> last) {
      if (!over) {
        over = true;
        events.add(last.andThen(listener -> flights.remove(this)));
      }
    }
  }
}
