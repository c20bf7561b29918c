package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.measure.metric.LostRequest;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.metric.TimeWindow;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * One window of arrivals: it hands scripts over shortly before they are due, and counts their ends.
 */
final class OpenLoop implements Senders.Listener {
  private static final int MOST_IN_FLIGHT = 4000;
  private static final long LOOK_AHEAD_NANOS = Duration.ofMillis(150).toNanos();
  private static final Duration TIME_OUT_WITHOUT_LIMIT = Duration.ofSeconds(30);

  private final LoadTarget target;
  private final ArrivalSchedule schedule;
  private final SampleClock clock;
  private final Progress progress;
  private final long origin;
  private final TimeWindow counted;
  private final Backlog backlog;
  private final SenderLateness lateness = new SenderLateness();
  private final Duration timeOut;
  private long unsent;
  private boolean gaveUp;

  OpenLoop(LoadTarget target, ArrivalSchedule schedule) {
    this.target = target;
    this.schedule = schedule;
    clock = target.clock();
    progress = target.progress().atMostEvery(Duration.ofSeconds(5));
    origin = clock.now() + LOOK_AHEAD_NANOS;
    counted =
        new TimeWindow(origin + schedule.counted().start(), origin + schedule.counted().end());
    backlog = new Backlog(counted);
    // Twice the limit, so that a request that is given up on has missed it beyond doubt.
    double limitMs = target.slo().longestWaitMs().orElse(TIME_OUT_WITHOUT_LIMIT.toMillis() / 2.0);
    timeOut =
        Duration.ofNanos(
            Math.max(
                Math.min(counted.nanos(), TIME_OUT_WITHOUT_LIMIT.toNanos()),
                (long) (2e6 * Math.min(limitMs, (double) Duration.ofDays(1).toMillis()))));
  }

  LoadReport run(Senders.Factory factory) {
    try (Senders senders = factory.open(target, timeOut, counted.end())) {
      sendAll(senders);
      while (target.sound() && senders.unfinished() > 0) {
        progress.say("Waiting for the last " + senders.unfinished() + " requests");
        senders.poll(StreamThreads.POLL_NANOS, this);
      }
      if (gaveUp && target.sound()) {
        new Drain(target).await(senders);
      }
    }
    String overload = backlog.overload();
    Doubt doubt =
        unsent > 0 && overload == null
            ? new Doubt(
                Doubt.Reason.CLIENT_BOUND,
                "we keep at most " + MOST_IN_FLIGHT + " requests in flight. Lower the rate")
            : lateness.doubt(target.slo());
    return new LoadReport(null, doubt, overload, lateness.p99Ms());
  }

  private void sendAll(Senders senders) {
    while (target.sound() && schedule.hasNext()) {
      Script script = target.nextScript();
      long due = origin + schedule.next(script);
      // Arrivals after the window only keep its last requests from having the server to themselves.
      BooleanSupplier needed =
          () -> target.sound() && (due <= counted.end() || senders.awaitsAnyDueBy(counted.end()));
      while (clock.now() < due - LOOK_AHEAD_NANOS && needed.getAsBoolean()) {
        progress.say(
            Numbers.duration(Math.ceil(Math.max(0, counted.end() - clock.now()) / 1e9))
                + " of the window left");
        senders.poll(StreamThreads.POLL_NANOS, this);
      }
      if (!needed.getAsBoolean()) {
        return;
      }
      if (senders.unfinished() >= MOST_IN_FLIGHT) {
        senders.poll(0, this);
      }
      if (senders.unfinished() < MOST_IN_FLIGHT) {
        senders.send(script, due);
      } else {
        unsent++;
        lost(
            new LostRequest(
                due,
                timeOut.toNanos() / 1e6,
                false,
                false,
                "it was not sent, since " + MOST_IN_FLIGHT + " were in flight"));
      }
    }
  }

  @Override
  public void ended(RequestRecord record) {
    target.decodingBegan();
    long due = record.scheduledNanos();
    if (counted.holds(due)) {
      long sent = clock.at(record.response().sentNanos());
      long first = clock.at(record.response().firstNanos());
      lateness.add(due, sent, first);
      backlog.add(due, (first - sent) / 1e6, false);
    }
    target.accept(record, counted);
  }

  @Override
  public void lost(LostRequest request) {
    gaveUp |= request.timedOut();
    if (request.timedOut() && counted.holds(request.scheduledNanos())) {
      backlog.add(request.scheduledNanos(), request.countsAsMs(), true);
    }
    target.lose(request, counted);
  }
}
