package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.support.Numbers;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * How many of a window's streams the server really served. The thresholds are the registry's.
 *
 * @param meanInFlight the mean number of requests sent and not yet answered
 * @param mostAtOnce the most that were ever decoding together
 * @param meanQueued the mean length of the server's queue, by its own account
 */
public record Occupancy(
    int streams, double seconds, double meanInFlight, int mostAtOnce, double meanQueued) {
  private static final double FILLED = 0.98;
  private static final double UNLIMITED = 0.95;

  /**
   * Overlap cannot tell a request in the queue from one in prefill, so the server's own queue
   * length is believed where it gives one. That holds only while more than half of the streams
   * overlapped: otherwise they may wait in a gateway that the server does not see.
   */
  static Occupancy of(
      int streams, Duration window, long inFlightNanos, int overlapped, OptionalDouble meanQueued) {
    int mostAtOnce = meanQueued.isPresent() && 2 * overlapped > streams ? streams : overlapped;
    return new Occupancy(
        streams,
        window.toNanos() / 1e9,
        (double) inFlightNanos / window.toNanos(),
        mostAtOnce,
        meanQueued.orElse(0));
  }

  public double effective() {
    return Math.max(0, Math.min(mostAtOnce, meanInFlight - meanQueued));
  }

  public boolean underfilled() {
    return streams > 1 && effective() < FILLED * streams;
  }

  public boolean capacityLimited() {
    return meanQueued > 0
        || mostAtOnce < streams
        || (streams > 1 && effective() < UNLIMITED * streams);
  }

  /** Streams that were not even in flight are not the server's doing. */
  private boolean lacksSlots() {
    return mostAtOnce < meanInFlight;
  }

  Optional<String> shortfall() {
    if (!underfilled()) {
      return Optional.empty();
    }
    return Optional.of(
        Numbers.fixed(effective(), 2)
            + " of "
            + streams
            + " streams were running on average; "
            + queueing()
                .map(why -> why + ". Give it more slots or memory, or lower @Concurrency")
                .orElse(
                    "the rest of the time went on restarts. Raise @Workload tokens, or the @Embeddings batch"));
  }

  public Optional<String> queueing() {
    if (meanQueued == 0 && !lacksSlots()) {
      return Optional.empty();
    }
    return Optional.of(
        "the server is capacity limited: "
            + (lacksSlots()
                ? "it decoded at most " + mostAtOnce + " at once"
                : "its queue held " + Numbers.fixed(meanQueued, 2) + " requests on average"));
  }
}
