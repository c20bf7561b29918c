package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.result.CacheUse;
import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.server.client.ServerCounters;
import java.util.Optional;

/** The share of the tokens seen before that were not evaluated again: one value for a sample. */
final class CacheHitRecorder implements MetricRecorder {
  private CacheUse use = CacheUse.NONE;
  private boolean reported;
  private boolean fromTotals;
  private long promptTokens;

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    int seen = Math.min(record.request().seenTokens(), record.promptTokens());
    Integer evaluated = record.response().report().evaluatedTokens();
    reported |= evaluated != null;
    promptTokens += record.promptTokens();
    // Some servers leave the count out where it is 0.
    int cached = evaluated == null ? 0 : Math.max(0, record.promptTokens() - evaluated);
    use = use.plus(new CacheUse(seen, Math.max(0, seen - cached)));
  }

  /** Totals stand in for the responses' own counts only if they hold our requests and no others. */
  @Override
  public void counted(ServerCounters counters) {
    if (!reported && promptTokens > 0 && counters.promptTokens() == promptTokens) {
      use = new CacheUse(use.seen(), Math.max(0, use.seen() - counters.cachedTokens()));
      reported = true;
      fromTotals = true;
    }
  }

  /** None where the server never said what it had cached. */
  CacheUse use() {
    return reported ? use : CacheUse.NONE;
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    if (use.seen() == 0) {
      return Optional.empty();
    }
    return Optional.of(
        reported
            ? Distribution.of(use.hitRate())
                .with(use)
                .withCaveat(
                    fromTotals
                        ? "by the totals in /metrics, where hits on earlier answers count too"
                        : null)
            : Distribution.absent(
                "the server reported no cached tokens, so it has none or does not tell (vLLM needs"
                    + " --enable-prompt-tokens-details, SGLang --enable-cache-report)."
                    + " FOLLOW_UP_TTFT_MS needs no such report"));
  }
}
