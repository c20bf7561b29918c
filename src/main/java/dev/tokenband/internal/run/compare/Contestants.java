package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.Setup;
import java.util.List;
import java.util.Optional;

/** The two servers, as a {@link Scheduler} drives them. Tests simulate them. */
interface Contestants {
  /** A server that is ready. {@code loadSeconds} is 0 for an attached one. */
  record Ready(Setup setup, double loadSeconds) {}

  /** Starts that side while neither is up. */
  Ready start(Side side);

  /**
   * Starts the other side beside that one, or returns why they cannot be up together. The first
   * then stays up only if the attempt cannot have harmed it.
   */
  Optional<String> startBeside(Side first);

  boolean isUp(Side side);

  MeasuredStart measureAlone(Side side, int round, List<Assignment> work);

  List<MeasuredStart> measureTogether(int round, List<Assignment> work);

  /** Whether both, which are up, still fit now that they have worked. */
  boolean stillFit();

  /** Has whichever are up give their answers. Empty until both sides have. */
  default Optional<AnswerRecord> compareAnswers() {
    return Optional.empty();
  }

  default void forgetAnswers() {}

  /** Stops whichever are up. */
  void stop();
}
