package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.support.Numbers;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Measured figures in words, the same in every kind of report. */
final class FigureText {
  static final String UNKNOWN = "–";

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private FigureText() {}

  static String number(@Nullable Double value) {
    return value == null || !Double.isFinite(value) ? UNKNOWN : Numbers.fixed(value, 2);
  }

  static String whole(@Nullable Number value) {
    return value == null ? UNKNOWN : Long.toString(Math.round(value.doubleValue()));
  }

  static String amount(double value, Metric metric) {
    return number(value) + " " + metric.unit();
  }

  static String median(Series series) {
    Cell cell = series.cell();
    return cell.describe() + ": " + amount(series.median().orElseThrow(), cell.metric());
  }

  static String signedPercent(double fraction) {
    return Double.isFinite(fraction)
        ? (fraction < 0 ? "−" : "+") + Numbers.percent(Math.abs(fraction), 1)
        : UNKNOWN;
  }

  static String time(Instant instant) {
    return TIME.format(instant);
  }

  static String day(Instant instant) {
    return DateTimeFormatter.ISO_LOCAL_DATE.format(instant.atOffset(ZoneOffset.UTC));
  }

  static String sweepResult(SweepRecord sweep) {
    String winner = requireNonNullElse(sweep.winner(), "");
    String flags = "best flags: " + (winner.isBlank() ? "the server's defaults" : winner);
    if (sweep.gain() == null) {
      return flags;
    }
    String interval =
        sweep.gainLow() == null || sweep.gainHigh() == null
            ? ""
            : "; " + signedPercent(sweep.gainLow()) + " to " + signedPercent(sweep.gainHigh());
    return flags + " (gain " + signedPercent(sweep.gain()) + interval + ")";
  }

  static String content(ResultFile file) {
    return file.kind() + ", " + Numbers.count(file.rows().size(), "row");
  }

  static String shortened(String text, int characters) {
    return text.codePointCount(0, text.length()) <= characters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, characters)) + "…";
  }
}
