package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.metric.TimeWindow;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/** A closed loop: each stream starts its next script as soon as one ends, for a window of time. */
public record SustainedStreams(int streams, Duration window) implements LoadPattern {
  // In the second round, prefills meet streams that are decoding, as they do in a window.
  private static final int ROUNDS_AS_FIXED_WORK = 2;

  /** Twice the streams, so that a stream never waits for its next prompt. */
  @Override
  public int scriptsAhead() {
    return 2 * streams;
  }

  @Override
  public int samples(int repeats) {
    return 1;
  }

  @Override
  public LoadPattern asFixedWork() {
    return new ParallelRounds(streams, ROUNDS_AS_FIXED_WORK);
  }

  @Override
  public boolean sustained() {
    return true;
  }

  @Override
  public String noun() {
    return "window";
  }

  @Override
  public LoadReport run(LoadTarget target) {
    try (StreamThreads threads = new StreamThreads(target, streams)) {
      return new Loop(target, threads).run(streams, window);
    }
  }

  /** One window: build the load up, count, then let the last requests end. */
  private static final class Loop {
    private final LoadTarget target;
    private final StreamThreads threads;
    private final Progress progress;
    private TimeWindow counted = TimeWindow.NEVER;
    private long inFlightNanos;

    Loop(LoadTarget target, StreamThreads threads) {
      this.target = target;
      this.threads = threads;
      progress = target.progress().atMostEvery(Duration.ofSeconds(5));
    }

    LoadReport run(int streams, Duration length) {
      buildUp(streams);
      target.decodingBegan();
      ClientCpu cpu = new ClientCpu(threads.threads());
      long start = target.clock().now();
      counted = new TimeWindow(start, start + length.toNanos());
      OptionalDouble meanQueued = sustain();
      Optional<String> clientBound = cpu.distortion();
      drain();
      if (!target.sound()) {
        return LoadReport.NOTHING;
      }
      Occupancy occupancy =
          Occupancy.of(streams, length, inFlightNanos, threads.mostAtOnce(), meanQueued);
      return new LoadReport(
          occupancy,
          clientBound
              .map(why -> new Doubt(Doubt.Reason.CLIENT_BOUND, why))
              .or(() -> occupancy.shortfall().map(why -> new Doubt(Doubt.Reason.UNDERFILLED, why)))
              .orElse(null));
    }

    /** Until all streams decode at once, or as many requests have ended without that. */
    private void buildUp(int streams) {
      int ended = 0;
      while (target.sound() && threads.mostAtOnce() < streams && ended < streams) {
        progress.say("Warming up: " + threads.mostAtOnce() + " of " + streams + " streams at once");
        threads.refill(Integer.MAX_VALUE);
        ended += take(StreamThreads.POLL_NANOS) ? 1 : 0;
      }
    }

    /** Returns the mean length of the server's queue, if it tells. */
    private OptionalDouble sustain() {
      try (QueueWatch queue = new QueueWatch(target.client())) {
        long left = counted.nanos();
        while (target.sound() && left > 0) {
          progress.say(Numbers.duration(Math.ceil(left / 1e9)) + " of the window left");
          threads.refill(Integer.MAX_VALUE);
          take(Math.min(left, StreamThreads.POLL_NANOS));
          left = counted.end() - target.clock().now();
        }
        return queue.mean();
      }
    }

    private void drain() {
      threads.stopAfterCurrentRequests();
      while (target.sound() && !threads.finished()) {
        progress.say("Waiting for the last requests, to verify their tokens");
        take(StreamThreads.POLL_NANOS);
      }
    }

    private boolean take(long waitNanos) {
      Optional<RequestRecord> ended = threads.next(waitNanos);
      ended.ifPresent(
          record -> {
            SampleClock clock = target.clock();
            inFlightNanos +=
                counted.overlap(
                    clock.at(record.response().sentNanos()), clock.at(record.endedNanos()));
            target.accept(record, counted);
          });
      return ended.isPresent();
    }
  }
}
