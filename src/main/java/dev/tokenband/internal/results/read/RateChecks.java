package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import java.util.List;

/** Holds a row's rates against the other figures that they follow from. */
final class RateChecks {
  /** Rounding alone. */
  private static final double EXACT = 0.02;

  /** Publishers may give the median stream, or time the streams and their sum apart. */
  private static final double ROUGH = 0.1;

  private RateChecks() {}

  static void tokensOverTime(ParsedRow entry, Fields row, String tokensKey, String secondsKey) {
    Double sum = entry.value(Metric.AGGREGATE_DECODE);
    Integer tokens = row.count(tokensKey);
    Double seconds = row.figure(secondsKey);
    if (sum != null
        && tokens != null
        && seconds != null
        && Wording.spread(List.of(sum, tokens / seconds)) > EXACT) {
      entry.reject(
          "its aggregate is %s, but %s / %s gives %s"
              .formatted(Wording.rate(sum), tokensKey, secondsKey, Wording.rate(tokens / seconds)),
          Metric.AGGREGATE_DECODE,
          Metric.DECODE);
    }
  }

  static void streamsMakeTheSum(ParsedRow entry) {
    Double sum = entry.value(Metric.AGGREGATE_DECODE);
    Double one = entry.value(Metric.DECODE);
    Integer streams = entry.concurrency;
    if (sum != null
        && one != null
        && streams != null
        && Wording.spread(List.of(sum, one * streams)) > ROUGH) {
      entry.reject(
          "its aggregate is %s, but %s x %s per stream gives %s"
              .formatted(
                  Wording.rate(sum), streams, Wording.rate(one), Wording.rate(one * streams)),
          Metric.AGGREGATE_DECODE,
          Metric.DECODE);
    }
  }
}
