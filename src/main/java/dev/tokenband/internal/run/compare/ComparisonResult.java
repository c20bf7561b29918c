package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Verdict;
import java.util.List;

/**
 * How a comparison ended.
 *
 * @param cells empty if a sample could not be verified; the one verdict is then VOID and says why
 * @param warnings what users should know about how it was measured
 */
public record ComparisonResult(
    Comparison comparison,
    List<Verdict> verdicts,
    List<ComparedCell> cells,
    List<String> warnings) {}
