package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.support.Numbers;
import java.util.Optional;

/**
 * How many of a window's streams the server really served. The thresholds are the registry's.
 *
 * @param meanInFlight the mean number of requests sent and not yet answered
 * @param mostAtOnce the most that were ever decoding together
 * @param meanQueued the mean length of the server's queue, by its own account
 */
record Occupancy(int streams, double meanInFlight, int mostAtOnce, double meanQueued) {
  private static final double FILLED = 0.98;
  private static final double UNLIMITED = 0.95;

  double effective() {
    return Math.max(0, Math.min(mostAtOnce, meanInFlight - meanQueued));
  }

  boolean underfilled() {
    return streams > 1 && effective() < FILLED * streams;
  }

  boolean capacityLimited() {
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
                .orElse("the rest of the time went on restarts. Raise @Workload tokens"));
  }

  Optional<String> queueing() {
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
