package dev.tokenband.internal.measure;

import dev.tokenband.Metric;
import dev.tokenband.internal.measure.metric.RequestRecord;
import java.util.Optional;
import java.util.function.Function;

/**
 * A figure that is taken from only some of a sample's requests, or from a stretch of an answer.
 *
 * @param context what it is filed under
 * @param view what of a request counts
 */
public record Focus(
    Metric metric, int context, Function<RequestRecord, Optional<RequestRecord>> view) {
  /** The requests whose prompts were meant to have that length. */
  public static Focus onPrompts(Metric metric, int tokens) {
    return new Focus(
        metric,
        tokens,
        record -> Optional.of(record).filter(each -> each.request().prompt().tokens() == tokens));
  }

  /** The longest gap of each answer of that length. */
  public static Focus onLongestPause(int context, int answerTokens) {
    return new Focus(
        Metric.ITL_MS,
        context,
        record ->
            Optional.of(record)
                .filter(each -> each.request().tokens() == answerTokens)
                .map(RequestRecord::withOnlyItsLongestGap));
  }

  /** The pace between two tokens of an answer. It is filed under the depth at which it begins. */
  public static Focus onStretch(int context, int fromToken, int toToken) {
    return new Focus(
        Metric.DECODE, context + fromToken, record -> record.between(fromToken, toToken));
  }
}
