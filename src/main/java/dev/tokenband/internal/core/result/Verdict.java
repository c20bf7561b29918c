package dev.tokenband.internal.core.result;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One judged expectation.
 *
 * @param subject what was judged, such as "decode at 4096" or "build arch"
 * @param message a first line that stands alone and starts with the outcome, then any detail
 * @param warning what users should know about a pass
 * @param band the figures, where a band was judged
 */
public record Verdict(
    Outcome outcome,
    String subject,
    String message,
    @Nullable String warning,
    @Nullable BandFigures band) {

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
        outcome, subject, outcome.label() + " " + subject + ": " + detail, null, null);
  }

  public boolean passed() {
    return outcome == Outcome.PASS;
  }

  public String firstLine() {
    return message.lines().findFirst().orElse("");
  }

  public Verdict warnedBy(String text) {
    return new Verdict(outcome, subject, message, text, band);
  }

  public Verdict with(BandFigures figures) {
    return new Verdict(outcome, subject, message, warning, figures);
  }

  /** Adds indented lines of detail below the message. */
  public Verdict followedBy(List<String> lines) {
    String detail = lines.stream().map(line -> "\n  " + line).collect(joining());
    return new Verdict(outcome, subject, message + detail, warning, band);
  }
}
