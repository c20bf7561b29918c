package dev.tokenband.internal.core.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * How one cell's requests fared against the SLO.
 *
 * @param met those that ended well and within every limit
 * @param lost those that failed or timed out
 * @param overTtft those that ended well but over that limit, like the next two
 * @param independentRequests how many independent trials the requests are worth
 * @param overload the evidence that the server did not keep up
 * @param firstLoss what happened to the first lost request
 * @param senderLateMs the p99 of how late we sent, in the worst window of arrivals
 * @param answerTokens the mean length of the answers; null for embeddings, like {@code askedTokens}
 */
public record Attainment(
    long requests,
    long met,
    long lost,
    long overTtft,
    long overTpot,
    long overLatency,
    double independentRequests,
    @Nullable String overload,
    @Nullable String firstLoss,
    @Nullable Double senderLateMs,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double answerTokens,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double askedTokens) {
  public double share() {
    return requests == 0 ? 0 : (double) met / requests;
  }
}
