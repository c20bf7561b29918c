package dev.tokenband.internal.measure.metric;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.server.client.ServerCounters;
import java.util.Optional;

/** The share of drafted tokens that the server kept: one value for a sample. */
final class DraftRecorder implements MetricRecorder {
  private long drafted;
  private long accepted;

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    drafted += requireNonNullElse(record.response().report().draftTokens(), 0);
    accepted += requireNonNullElse(record.response().report().draftAccepted(), 0);
  }

  @Override
  public void counted(ServerCounters counters) {
    if (drafted == 0) {
      drafted = counters.drafted();
      accepted = counters.accepted();
    }
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    return Optional.of(
        drafted == 0
            ? Distribution.absent("the server reports no drafted tokens")
            : Distribution.of((double) accepted / drafted));
  }
}
