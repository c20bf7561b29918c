package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.core.result.Doubt;
import org.jspecify.annotations.Nullable;

/**
 * What only the load pattern knows about a sample.
 *
 * @param occupancy null for a fixed amount of work, and for a window that did not run to its end
 * @param doubt why the load was not the one that was asked for
 * @param overload the evidence that the server did not keep up with a schedule
 * @param senderLateMs the p99 of how long after their times scheduled requests were sent
 */
public record LoadReport(
    @Nullable Occupancy occupancy,
    @Nullable Doubt doubt,
    @Nullable String overload,
    @Nullable Double senderLateMs) {
  public static final LoadReport NOTHING = new LoadReport(null, null);

  public LoadReport(@Nullable Occupancy occupancy, @Nullable Doubt doubt) {
    this(occupancy, doubt, null, null);
  }
}
