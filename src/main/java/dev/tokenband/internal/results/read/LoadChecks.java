package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;
import org.jspecify.annotations.Nullable;

/** Checks that a load generator's run was what it set out to be. */
final class LoadChecks {
  /** How much longer than its arrivals a run may last, for the last requests to end. */
  private static final double TAIL = 0.5;

  /** The same where the median request waits for over {@link #QUEUED} of the arrivals' time. */
  private static final double TAIL_OF_A_QUEUE = 0.1;

  private static final double QUEUED = 0.05;

  private static final double DEVIATIONS = 3;

  private LoadChecks() {}

  /**
   * A server that falls behind its arrivals builds a queue, whose wait grows for as long as the run
   * lasts. The figures are real, so they can still be judged.
   *
   * @param rate the requests a second that were offered
   * @param burstiness the shape of the gaps: 1 for Poisson arrivals, infinite for even ones
   */
  static void keptUp(
      ParsedRow entry,
      @Nullable Double rate,
      double burstiness,
      int ended,
      @Nullable Double seconds) {
    if (rate == null || seconds == null || ended == 0) {
      return;
    }
    double arrivalSeconds = ended / rate;
    double chance = DEVIATIONS * Math.sqrt(ended / burstiness) / rate;
    Double ttftMs = entry.value(Metric.TTFT_MS);
    boolean queued = ttftMs != null && ttftMs / 1000 > QUEUED * arrivalSeconds;
    if (seconds <= arrivalSeconds * (1 + (queued ? TAIL_OF_A_QUEUE : TAIL)) + chance) {
      return;
    }
    String rates =
        "%s requests a second were offered and %s ended"
            .formatted(
                Numbers.plain(Math.rint(rate * 1000) / 1000), Numbers.fixed(ended / seconds, 2));
    if (entry.concurrency == null) {
      entry.faults.add(
          "overloaded, or too short to settle: "
              + rates
              + ", so its latencies depend on the length of the run");
    } else {
      entry.notes.add(
          rates
              + "; its latencies leave out the wait for one of its "
              + entry.concurrency
              + " streams");
    }
  }

  static void noneFailed(ParsedRow entry, long completed, long failed) {
    if (failed > 0) {
      entry.rejectAll(failed + " of " + (completed + failed) + " requests failed");
    }
  }

  static void filled(ParsedRow entry, long requests) {
    if (entry.concurrency != null && requests < entry.concurrency) {
      entry.rejectAll(
          "underfilled: %s requests cannot fill %s streams".formatted(requests, entry.concurrency));
    }
  }
}
