package dev.tokenband.internal.run.sweep;

import dev.tokenband.internal.core.result.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * The best flags so far.
 *
 * @param row the row that measured them
 * @param miss the expectation that bars them from winning, which only a start can have
 * @param effect as in its {@link Trial}
 */
record Incumbent(
    FlagSet flagSet, int row, SpeedRange level, @Nullable Verdict miss, @Nullable String effect) {}
