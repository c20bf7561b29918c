package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.result.Doubt;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * How long after their times we sent the requests. That wait is ours, but counts as the server's.
 */
final class SenderLateness {
  private static final double LEAST_TOLERANCE_MS = 10;
  private static final double TOLERATED_PART = 0.1;
  private static final double LIMIT_WITHOUT_SLO_MS = 250;
  private static final double TOLERATED_SHARE = 0.01;

  private final Histogram lateMicros = new Histogram(3);
  private double ttftSumMs;

  void add(long dueNanos, long sentNanos, long firstTokenNanos) {
    lateMicros.recordValue(Math.max(0, sentNanos - dueNanos) / 1000);
    ttftSumMs += (firstTokenNanos - sentNanos) / 1e6;
  }

  double p99Ms() {
    return lateMicros.getValueAtPercentile(99) / 1000.0;
  }

  /** Lateness matters by the limit, or by the server's own waits where those are longer. */
  @Nullable Doubt doubt(Slo slo) {
    long sent = lateMicros.getTotalCount();
    double scaleMs =
        Math.max(slo.longestWaitMs().orElse(LIMIT_WITHOUT_SLO_MS), ttftSumMs / Math.max(1, sent));
    double toleranceMs = Math.max(LEAST_TOLERANCE_MS, TOLERATED_PART * scaleMs);
    long late = sent - lateMicros.getCountBetweenValues(0, Math.round(toleranceMs * 1000));
    return late > Math.max(1, TOLERATED_SHARE * sent)
        ? new Doubt(
            Doubt.Reason.SENDER_LATE,
            "we sent %s of %s requests more than %s ms late. Give the test's JVM a core of its own, or lower the rate"
                .formatted(late, sent, Math.round(toleranceMs)))
        : null;
  }
}
