package dev.tokenband.internal.server.client;

import org.jspecify.annotations.Nullable;

/**
 * What the server says about one request. Null is what it does not say.
 *
 * @param promptTokens the whole prompt
 * @param evaluatedTokens the part of the prompt that was not cached
 * @param decodeMs from the first generated token to the last
 * @param promptSha256 the hash of the prompt's text as the server echoes it
 */
public record ServerReport(
    @Nullable String model,
    @Nullable Integer promptTokens,
    @Nullable Integer evaluatedTokens,
    @Nullable String promptSha256,
    @Nullable Integer outputTokens,
    @Nullable Double prefillMs,
    @Nullable Double decodeMs,
    @Nullable Integer draftTokens,
    @Nullable Integer draftAccepted,
    boolean truncated,
    @Nullable String stopReason) {

  ServerReport withoutTimes() {
    return new ServerReport(
        model,
        promptTokens,
        evaluatedTokens,
        promptSha256,
        outputTokens,
        null,
        null,
        draftTokens,
        draftAccepted,
        truncated,
        stopReason);
  }
}
