package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One window of sustained streams: warm up, count, then let the last requests end. */
final class Window {
  private static final long POLL_NANOS = Duration.ofMillis(10).toNanos();

  private final InferenceClient client;
  private final int count;
  private final Supplier<Request> asks;
  private final Progress progress;
  private final ResponseVerifier audit;
  private final Latencies openingTtft = new Latencies();
  private Tally tally = new Tally(0, 1);
  private Occupancy occupancy;
  private Optional<String> distortion = Optional.empty();
  private boolean opened;
  private int errors;

  Window(InferenceClient client, int count, Supplier<Request> asks, Progress progress) {
    this.client = client;
    this.count = count;
    this.asks = asks;
    this.progress = progress.atMostEvery(Duration.ofSeconds(5));
    audit = new ResponseVerifier(client);
    occupancy = new Occupancy(count, 0, count, 0);
  }

  /**
   * Ends early once an answer is in doubt, since nothing after it could be judged.
   *
   * @throws TokenbandException at the first failed request
   */
  void run(Duration length, Runnable onOpen) {
    // Twice as many as streams, so that a stream never waits for its next prompt.
    List<Request> first = Stream.generate(asks).limit(2L * count).toList();
    try (StreamThreads streams = new StreamThreads(client, count)) {
      try {
        streams.send(first);
        warmUp(streams);
        if (sound()) {
          onOpen.run();
          count(streams, length);
        }
      } finally {
        errors = streams.failures();
      }
    }
    audit.spotCheck();
  }

  /** Until all streams decode at once, or as many requests have ended without that. */
  private void warmUp(StreamThreads streams) {
    int ended = 0;
    while (sound() && streams.mostAtOnce() < count && ended < count) {
      progress.say("Warming up: " + streams.mostAtOnce() + " of " + count + " streams at once");
      ended += take(streams, POLL_NANOS, true) ? 1 : 0;
    }
  }

  private void count(StreamThreads streams, Duration length) {
    ClientCpu cpu = new ClientCpu(streams.threads());
    long start = System.nanoTime();
    long end = start + length.toNanos();
    tally = new Tally(start, end);
    opened = true;
    OptionalDouble meanQueued;
    try (QueueWatch queue = new QueueWatch(client)) {
      for (long left = end - start; sound() && left > 0; left = end - System.nanoTime()) {
        progress.say(Numbers.duration(Math.ceil(left / 1e9)) + " of the window left");
        take(streams, Math.min(left, POLL_NANOS), true);
      }
      meanQueued = queue.mean();
    }
    distortion = cpu.distortion();
    streams.finish();
    while (sound() && !streams.finished()) {
      progress.say("Waiting for the last requests, to verify their tokens");
      take(streams, POLL_NANOS, false);
    }
    // Overlap cannot tell a queue from a prefill, so the server's own account replaces it. It
    // cannot
    // excuse half of the streams or more: those wait in a gateway that the server does not see.
    int mostAtOnce =
        meanQueued.isPresent() && 2 * streams.mostAtOnce() > count ? count : streams.mostAtOnce();
    occupancy = new Occupancy(count, tally.meanInFlight(), mostAtOnce, meanQueued.orElse(0));
  }

  private boolean take(StreamThreads streams, long waitNanos, boolean replace) {
    Answer answer = streams.next(waitNanos).orElse(null);
    if (answer == null) {
      return false;
    }
    boolean wellTimed = audit.check(answer);
    if (sound()) {
      Response response = answer.response();
      if (wellTimed && openingTtft.count() < count) {
        openingTtft.add(response.firstNanos() - response.sentNanos());
      }
      if (opened) {
        tally.add(answer, wellTimed);
      }
      if (replace) {
        streams.send(List.of(asks.get()));
      }
    }
    return true;
  }

  private boolean sound() {
    return audit.doubt().isEmpty();
  }

  /** Why its figures cannot be judged although every answer was sound, the deepest cause first. */
  Optional<String> withheld() {
    return distortion
        .map(why -> "withheld (CLIENT-BOUND): " + why)
        .or(audit::clockDoubt)
        .or(() -> occupancy.shortfall().map(why -> "withheld (UNDERFILLED): " + why));
  }

  /** Whether it ran to its end, so that its counts mean something. */
  boolean whole() {
    return opened && sound() && errors == 0;
  }

  Tally tally() {
    return tally;
  }

  ResponseVerifier audit() {
    return audit;
  }

  Occupancy occupancy() {
    return occupancy;
  }

  Latencies openingTtft() {
    return openingTtft;
  }

  int errors() {
    return errors;
  }
}
