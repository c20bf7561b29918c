package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.TimeWindow;
import dev.tokenband.internal.measure.scenario.Script;
import java.time.Duration;

/** A file's own times. Every script counts. */
final class RecordedSchedule implements ArrivalSchedule {
  private final double speed;
  private final Duration window;
  private int left;

  RecordedSchedule(int scripts, Duration window, double speed) {
    this.left = scripts;
    this.window = window;
    this.speed = speed;
  }

  @Override
  public TimeWindow counted() {
    return new TimeWindow(-1, window.toNanos());
  }

  @Override
  public boolean hasNext() {
    return left > 0;
  }

  @Override
  public long next(Script script) {
    left--;
    return Math.round(script.arrival().orElseThrow().toNanos() / speed);
  }
}
