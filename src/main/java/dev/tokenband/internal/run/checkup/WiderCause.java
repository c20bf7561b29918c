package dev.tokenband.internal.run.checkup;

import static dev.tokenband.internal.run.checkup.CheckupPart.CHAT;
import static dev.tokenband.internal.run.checkup.CheckupPart.DEPTH;
import static dev.tokenband.internal.run.checkup.CheckupPart.LATE;
import static dev.tokenband.internal.run.checkup.CheckupPart.LONG;
import static dev.tokenband.internal.run.checkup.CheckupPart.PARALLEL;
import static dev.tokenband.internal.run.checkup.CheckupPart.PROMPT;
import static dev.tokenband.internal.run.checkup.CheckupPart.SHORT;
import static dev.tokenband.internal.run.checkup.CheckupPart.STRUCTURED;
import static dev.tokenband.internal.run.checkup.CheckupPart.SWITCHING;

import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The first regression ends a check-up, and it is often just the quietest of several parts that
 * have one cause. The estimates of the others tell whether it stands alone.
 */
final class WiderCause {
  // A part has a fault of its own once it has lost this many times what the others have.
  private static final double STANDS_OUT = 1.6;
  private static final List<CheckupPart> ONE_STREAM = List.of(SHORT, LONG, DEPTH, STRUCTURED, LATE);

  private WiderCause() {}

  /**
   * Losses are log ratios. {@code proved} is the low end of the finding's interval, and {@code
   * losses} has an entry for each part that was measured.
   */
  static Optional<String> of(
      CheckupPart part, double loss, double proved, Map<CheckupPart, Double> losses) {
    if (part != PARALLEL && !ONE_STREAM.contains(part)) {
      return Optional.empty();
    }
    Set<CheckupPart> alike = EnumSet.of(part);
    List<Double> others = new ArrayList<>();
    losses.forEach(
        (other, itsLoss) -> {
          if (other != part && ONE_STREAM.contains(other)) {
            others.add(itsLoss);
            if (explains(itsLoss, loss)) {
              alike.add(other);
            }
          }
        });
    boolean earlyPartsAreFine =
        losses.containsKey(SHORT) && !alike.contains(SHORT) && !alike.contains(LONG);
    if (earlyPartsAreFine && alike.contains(LATE)) {
      return part == LATE ? Optional.empty() : Optional.of("decoding late in the server's life");
    }
    // Of several equal losses, the first to be proved is the one that noise has enlarged most.
    double likelyLoss = (loss + proved) / 2;
    return !others.isEmpty() && explains(Samples.median(others), likelyLoss)
        ? Optional.of("decoding in general")
        : Optional.empty();
  }

  /** For a part's wait for its first token, which also holds the reading of its prompts. */
  static Optional<String> ofWait(CheckupPart part, double loss, Map<CheckupPart, Double> losses) {
    if (explains(losses.getOrDefault(PROMPT, 0.0), loss)) {
      return Optional.of("reading prompts");
    }
    return part == SWITCHING && explains(losses.getOrDefault(CHAT, 0.0), loss)
        ? Optional.of("follow-up turns")
        : Optional.empty();
  }

  /** Whether a part that has lost {@code other} accounts for {@code loss}. */
  static boolean explains(double other, double loss) {
    return other * STANDS_OUT >= loss;
  }
}
