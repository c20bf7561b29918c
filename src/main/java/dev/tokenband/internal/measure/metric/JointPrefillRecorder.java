package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.Usage;
import java.util.Optional;

/**
 * Prefill of prompts that are sent together: their tokens, over the time to the last first token.
 */
final class JointPrefillRecorder implements MetricRecorder {
  private long tokens;
  private long firstSent = Long.MAX_VALUE;
  private long lastStarted = Long.MIN_VALUE;

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    tokens += record.promptTokens();
    firstSent = Math.min(firstSent, record.response().sentNanos());
    lastStarted = Math.max(lastStarted, record.response().firstNanos());
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    return Optional.of(
        tokens == 0
            ? Distribution.listed()
            : Distribution.of(tokens * 1e9 / (lastStarted - firstSent)));
  }
}
