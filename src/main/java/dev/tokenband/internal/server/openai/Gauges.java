package dev.tokenband.internal.server.openai;

import java.util.OptionalInt;
import java.util.regex.Pattern;

/** Prometheus' text format, as far as a gauge needs it. */
final class Gauges {
  private Gauges() {}

  /** The sum over all label sets; empty if the gauge is not there. */
  static OptionalInt sum(String metrics, String name) {
    Pattern line =
        Pattern.compile(
            "^" + Pattern.quote(name) + "(?:\\{.*})? +(\\d{1,6})(?:\\.0*)?(?: \\d+)?$",
            Pattern.MULTILINE);
    return line.matcher(metrics)
        .results()
        .mapToInt(m -> Integer.parseInt(m.group(1)))
        .reduce(Integer::sum);
  }
}
