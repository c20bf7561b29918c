package dev.tokenband.internal.core.stats;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where one cell of a comparison stands.
 *
 * @param estimate null while there are too few starts for an interval
 * @param candidate its figure over all starts, in the metric's unit, like {@code reference}
 * @param perStart the slowdown in each round of starts
 * @param logRatios for each round, each pair of samples: ln(candidate / reference cost)
 * @param requests those that the server under test answered
 * @param slowStarts the share of slow starts that would have shown; null if it was never restarted
 */
public record Standing(
    Cell cell,
    Question question,
    Finding finding,
    @Nullable Estimate estimate,
    double candidate,
    double reference,
    List<Double> perStart,
    List<List<Double>> logRatios,
    int requests,
    @Nullable Double slowStarts,
    Comparison.ByStart byStart,
    Forecast forecast) {}
