package dev.tokenband.internal.results.read;

import static java.util.stream.Collectors.toList;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** Phrases for the warnings and findings about result files. */
final class ResultPhrases {
  private static final int LISTED = 12;

  private static final Pattern FAILED =
      Pattern.compile(
          "(?i)fail|error|crash|\\boom\\b|out.of.memory|time.?out|withheld|void|invalid|reject");

  private ResultPhrases() {}

  /** Whether a status, in whatever words its tool chose, is one of failure. */
  static boolean saysFailed(String status) {
    return FAILED.matcher(status).find();
  }

  /** "a, b and c", cut short where there are many. */
  static String list(List<?> items) {
    List<String> words = items.stream().limit(LISTED).map(String::valueOf).collect(toList());
    if (items.size() > LISTED) {
      words.add((items.size() - LISTED) + " more");
    }
    int last = words.size() - 1;
    return last <= 0
        ? String.join("", words)
        : String.join(", ", words.subList(0, last)) + " and " + words.get(last);
  }

  /** "row 3", or "rows 16, 19 and 22". */
  static String rows(List<ParsedRow> rows) {
    return (rows.size() == 1 ? "row " : "rows ")
        + list(rows.stream().map(row -> row.number).toList());
  }

  static String figure(Metric metric, double value) {
    return Numbers.fixed(value, isMemory(metric) ? 0 : 2);
  }

  static String figures(Metric metric, List<Double> values) {
    return list(values.stream().map(value -> figure(metric, value)).toList()) + " " + metric.unit();
  }

  static String rate(double value) {
    return figures(Metric.DECODE, List.of(value));
  }

  static boolean isMemory(Metric metric) {
    return metric.unit().equals(Metric.PEAK_RSS_MIB.unit());
  }

  /** How far the least value lies below the greatest, as a fraction. */
  static double spread(List<Double> values) {
    double greatest = Collections.max(values);
    return greatest == 0 ? 0 : 1 - Collections.min(values) / greatest;
  }
}
