package dev.tokenband.internal.core.result;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tokenband.Fence;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One judged expectation.
 *
 * @param subject what was judged, such as "decode at 4096" or "build arch"
 * @param message a first line that stands alone and starts with the outcome, then any detail
 * @param warning what users should know about a pass
 * @param band the figures, where a band was judged
 * @param fence the fence, where one was judged
 * @param missedBy for a miss without a band: the logarithm of the factor by which it is worse
 */
public record Verdict(
    Outcome outcome,
    String subject,
    String message,
    @Nullable String warning,
    @Nullable BandFigures band,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Fence fence,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double missedBy,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable SloFigures slo) {

  /** The limits of an SLO, null where left out, and the goodput or capacity that was judged. */
  public record SloFigures(
      Cell cell,
      @Nullable Double ttftMs,
      @Nullable Double tpotMs,
      @Nullable Double latencyMs,
      double share) {}

  /** A band's edges, null where left out, and the value that was held against them. */
  public record BandFigures(
      Cell cell,
      double percentile,
      @Nullable Double value,
      @Nullable Double floor,
      @Nullable Double min,
      @Nullable Double max,
      @Nullable Double ceiling) {}

  /** The message becomes "OUTCOME subject: detail". */
  public static Verdict of(Outcome outcome, String subject, String detail) {
    return new Verdict(
        outcome,
        subject,
        outcome.label() + " " + subject + ": " + detail,
        null,
        null,
        null,
        null,
        null);
  }

  public boolean passed() {
    return outcome == Outcome.PASS;
  }

  public String firstLine() {
    return message.lines().findFirst().orElse("");
  }

  public Verdict warnedBy(String text) {
    return new Verdict(outcome, subject, message, text, band, fence, missedBy, slo);
  }

  public Verdict with(BandFigures figures) {
    return new Verdict(outcome, subject, message, warning, figures, fence, missedBy, slo);
  }

  public Verdict heldTo(SloFigures limits) {
    return new Verdict(outcome, subject, message, warning, band, fence, missedBy, limits);
  }

  public Verdict about(Fence judged) {
    return new Verdict(outcome, subject, message, warning, band, judged, missedBy, slo);
  }

  public Verdict worseBy(double logRatio) {
    return new Verdict(outcome, subject, message, warning, band, fence, logRatio, slo);
  }

  /** Adds that to the end of its first line. */
  public Verdict adding(String remark) {
    String longer = firstLine() + "; " + remark + message.substring(firstLine().length());
    return new Verdict(outcome, subject, longer, warning, band, fence, missedBy, slo);
  }

  /** Adds indented lines of detail below the message. */
  public Verdict followedBy(List<String> lines) {
    return endingWith(lines.stream().map(line -> "  " + line).toList());
  }

  /** Adds lines that stand by themselves. */
  public Verdict endingWith(List<String> lines) {
    String detail = lines.stream().map(line -> "\n" + line).collect(joining());
    return new Verdict(outcome, subject, message + detail, warning, band, fence, missedBy, slo);
  }
}
