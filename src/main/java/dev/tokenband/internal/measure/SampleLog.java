package dev.tokenband.internal.measure;

import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Series;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where samples go as they end, so that a later fault loses none of them. */
public interface SampleLog {
  /** Every run as it came, warm-ups too. */
  default void raw(RawRow row) {}

  /** Every run but the warm-ups. */
  default void ran(Run run) {}

  default void sustained(Load window, @Nullable Doubt doubt) {}

  /** A sample that counts although other load disturbed it. {@code noun} is such as "run". */
  default void disturbed(String noun, String evidence) {}

  /** The series so far, each time an experiment is complete. */
  default void summed(List<Series> series) {}
}
