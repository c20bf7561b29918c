package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.core.result.Doubt;
import org.jspecify.annotations.Nullable;

/**
 * What only the load pattern knows about a sample.
 *
 * @param occupancy null for a fixed amount of work, and for a window that did not run to its end
 * @param doubt why the load was not the one that was asked for
 */
public record LoadReport(@Nullable Occupancy occupancy, @Nullable Doubt doubt) {
  public static final LoadReport NOTHING = new LoadReport(null, null);
}
