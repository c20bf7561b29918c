package dev.tokenband.internal.results.report;

import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.results.report.TelemetryLog.Sample;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the server used over time, with each run's prefill shaded and its first token marked. */
final class TelemetryCharts {
  private static final int MOST_POINTS = 120;
  private static final int MOST_MARKED_RUNS = 60;

  /** CPU time comes in ticks of 10 ms, which would swamp a shorter interval. */
  private static final double SHORTEST_INTERVAL_S = 0.1;

  private final List<Sample> samples;
  private final List<Run> runs;
  private final double startS;
  private final double endS;

  private TelemetryCharts(List<Sample> samples, List<Run> runs) {
    this.samples = samples;
    this.runs = runs;
    startS = runs.stream().mapToDouble(Run::startedS).reduce(samples.get(0).atS(), Math::min);
    endS =
        runs.stream()
            .mapToDouble(Run::endedS)
            .reduce(samples.get(samples.size() - 1).atS(), Math::max);
  }

  static List<LineChart.Figure> of(List<Sample> all, List<Run> runs) {
    List<Sample> samples = thinned(all.stream().filter(Sample::hasReading).toList());
    if (samples.size() < 2) {
      return List.of();
    }
    TelemetryCharts charts = new TelemetryCharts(samples, runs);
    LineChart memory = charts.plot("memory", "MiB");
    charts.line(memory, "RSS", Sample::rssMib);
    charts.line(memory, "VRAM", Sample::vramMib);
    LineChart power = charts.plot("GPU power", "W");
    charts.line(power, "", Sample::powerW);
    return Stream.of(charts.cpu(), memory, power)
        .map(LineChart::figure)
        .flatMap(Optional::stream)
        .toList();
  }

  private static List<Sample> thinned(List<Sample> all) {
    DoubleSummaryStatistics times = all.stream().mapToDouble(Sample::atS).summaryStatistics();
    double interval =
        Math.max(SHORTEST_INTERVAL_S, (times.getMax() - times.getMin()) / MOST_POINTS);
    List<Sample> kept = new ArrayList<>();
    for (Sample sample : all) {
      if (kept.isEmpty() || sample.atS() - kept.get(kept.size() - 1).atS() >= interval) {
        kept.add(sample);
      }
    }
    // A brief test still gets its memory drawn.
    return kept.size() == 1 && all.size() > 1 ? List.of(all.get(0), all.get(all.size() - 1)) : kept;
  }

  /**
   * Drawn as steps, because each figure is a mean over an interval. Counters reset on a restart.
   */
  private LineChart cpu() {
    LineChart plot = plot("server CPU", "cores");
    for (int i = 1; i < samples.size(); i++) {
      Sample from = samples.get(i - 1);
      Sample to = samples.get(i);
      double seconds = to.atS() - from.atS();
      Double cores =
          seconds < SHORTEST_INTERVAL_S
                  || from.cpuS() == null
                  || to.cpuS() == null
                  || to.cpuS() < from.cpuS()
              ? null
              : (to.cpuS() - from.cpuS()) / seconds;
      plot.add("", new LineChart.Point(x(from.atS()), cores, ""));
      plot.add("", new LineChart.Point(x(to.atS()), cores, ""));
    }
    return plot;
  }

  private void line(LineChart plot, String name, Function<Sample, @Nullable Double> sensor) {
    if (samples.stream().anyMatch(sample -> sensor.apply(sample) != null)) {
      samples.forEach(s -> plot.add(name, new LineChart.Point(x(s.atS()), sensor.apply(s), "")));
    }
  }

  private LineChart plot(String title, String unit) {
    LineChart plot = new LineChart(title, unit);
    AxisScale.covering(DoubleStream.of(endS - startS)).ticks().stream()
        .filter(tick -> tick <= endS - startS)
        .forEach(tick -> plot.tick(x(startS + tick), AxisScale.label(tick) + " s"));
    for (Run run : runs.subList(0, Math.min(runs.size(), MOST_MARKED_RUNS))) {
      if (run.firstTokenS() != null) {
        plot.span(x(run.startedS()), x(run.firstTokenS()), "prefill");
        plot.event(x(run.firstTokenS()), "first token", "first token of run " + run.run());
      }
    }
    return plot;
  }

  private double x(double atS) {
    return 100 * AxisScale.share(atS, startS, endS);
  }
}
