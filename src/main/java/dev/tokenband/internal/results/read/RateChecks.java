package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import java.util.List;

/** Checks that a row's rates agree with the token counts and times in the same row. */
final class RateChecks {
  /** The tolerance where only rounding can explain a difference. */
  private static final double EXACT = 0.02;

  /**
   * A wider tolerance: some tools give the median stream, or time the streams and their sum
   * separately.
   */
  private static final double ROUGH = 0.1;

  private RateChecks() {}

  static void tokensOverTime(
      ParsedRow entry, SourceRecord row, String tokensKey, String secondsKey) {
    Double sum = entry.value(Metric.AGGREGATE_DECODE);
    Integer tokens = row.count(tokensKey);
    Double seconds = row.figure(secondsKey);
    if (sum != null
        && tokens != null
        && seconds != null
        && ResultPhrases.spread(List.of(sum, tokens / seconds)) > EXACT) {
      entry.reject(
          "its aggregate is %s, but %s / %s gives %s"
              .formatted(
                  ResultPhrases.rate(sum),
                  tokensKey,
                  secondsKey,
                  ResultPhrases.rate(tokens / seconds)),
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
        && ResultPhrases.spread(List.of(sum, one * streams)) > ROUGH) {
      entry.reject(
          "its aggregate is %s, but %s x %s per stream gives %s"
              .formatted(
                  ResultPhrases.rate(sum),
                  streams,
                  ResultPhrases.rate(one),
                  ResultPhrases.rate(one * streams)),
          Metric.AGGREGATE_DECODE,
          Metric.DECODE);
    }
  }
}
