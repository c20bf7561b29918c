package dev.tokenband.internal.results.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.support.Json;
import java.util.Collections;
import java.util.Locale;

/** The JSON that services for continuous benchmarking read. It holds sound figures only. */
final class TrackerExports {
  private TrackerExports() {}

  /** For github-action-benchmark, which takes one direction at a time. */
  static String actionBenchmark(ReportContent content, boolean biggerIsBetter) {
    ArrayNode benchmarks = Json.MAPPER.createArrayNode();
    for (ReportedTest test : content.tests()) {
      for (Series series : test.soundSeries()) {
        Metric metric = series.cell().metric();
        if (metric.higherIsBetter() == biggerIsBetter) {
          ObjectNode benchmark =
              benchmarks
                  .addObject()
                  .put("name", test.fullName() + ": " + series.cell().describe())
                  .put("unit", metric.unit())
                  .put("value", series.median().orElseThrow());
          if (series.samples().size() > 1) {
            double spread = Collections.max(series.samples()) - Collections.min(series.samples());
            benchmark.put("range", "± " + FigureText.number(spread / 2));
          }
          benchmark.put("extra", (test.kind() + " " + test.build()).strip());
        }
      }
    }
    return Json.pretty(benchmarks);
  }

  /** Bencher Metric Format: a benchmark for each test and point, a measure for each metric. */
  static String bencher(ReportContent content) {
    ObjectNode benchmarks = Json.object();
    for (ReportedTest test : content.tests()) {
      for (Series series : test.soundSeries()) {
        Cell cell = series.cell();

        ObjectNode measure =
            benchmarks
                .withObjectProperty(test.fullName() + cell.where())
                .putObject(cell.metric().name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .put("value", series.median().orElseThrow());
        if (series.samples().size() > 1) {
          measure.put("lower_value", Collections.min(series.samples()));
          measure.put("upper_value", Collections.max(series.samples()));
        }
      }
    }
    return Json.pretty(benchmarks);
  }
}
