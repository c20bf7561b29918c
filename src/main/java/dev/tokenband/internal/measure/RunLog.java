package dev.tokenband.internal.measure;

import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Series;
import java.util.List;

/** Where runs go as they end, so that a later fault loses none of them. */
public interface RunLog {
  /** Keeps nothing. */
  RunLog NONE = new RunLog() {};

  /** Every request, warm-ups too. */
  default void raw(RawRow row) {}

  /** Every run but the warm-ups. */
  default void ran(Run run) {}

  /** The series so far, each time a context is complete. */
  default void summed(List<Series> series) {}
}
