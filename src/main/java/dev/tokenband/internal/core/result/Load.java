package dev.tokenband.internal.core.result;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One window of sustained parallel streams.
 *
 * @param decodeTokS the sum over all streams
 * @param draftTokens summed over the finished requests, like {@code draftAccepted}
 * @param aggregateSource what the token count rests on
 * @param ttftMs percentiles, keyed like "50" and "99", as in {@code tpotMs} and {@code itlMs}
 * @param withheld why the window cannot be judged, or null
 */
public record Load(
    int contextTokens,
    int concurrency,
    double measurementSeconds,
    long outputTokens,
    @Nullable Double decodeTokS,
    @Nullable Double decodeTokSPerStream,
    @Nullable Double prefillTokS,
    double effectiveConcurrency,
    boolean underfilled,
    boolean capacityLimited,
    int requests,
    int errors,
    @Nullable Long draftTokens,
    @Nullable Long draftAccepted,
    String aggregateSource,
    Map<String, Double> ttftMs,
    Map<String, Double> tpotMs,
    Map<String, Double> itlMs,
    Usage usage,
    @Nullable String withheld) {}
