package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.LostRequest;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.scenario.Script;
import java.time.Duration;

/** Plays scripts at their times. Only the thread that runs the load calls it. */
interface Senders extends AutoCloseable {
  /** What becomes of the requests. */
  interface Listener {
    void ended(RequestRecord record);

    void lost(LostRequest request);
  }

  /** No script begins a further turn after {@code lastTurnNanos}. */
  interface Factory {
    Senders open(LoadTarget target, Duration timeOut, long lastTurnNanos);
  }

  void send(Script script, long dueNanos);

  /** Scripts that are waiting for their time or playing, or whose end has not been heard yet. */
  int unfinished();

  /** Whether a request that was due by then is still unanswered. */
  boolean awaitsAnyDueBy(long nanos);

  /** Waits at most that long, and passes on what has happened. */
  void poll(long waitNanos, Listener listener);

  @Override
  void close();
}
