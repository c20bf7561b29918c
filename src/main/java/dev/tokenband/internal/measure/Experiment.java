package dev.tokenband.internal.measure;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.measure.load.LoadPattern;
import dev.tokenband.internal.measure.scenario.Scenario;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A scenario under a load, with the metrics to record and the number of samples to take.
 *
 * @param part the name that its cells carry, or null
 * @param focuses a metric that has none is taken from all requests
 */
public record Experiment(
    Purpose purpose,
    Scenario scenario,
    LoadPattern load,
    List<Metric> metrics,
    int samples,
    Slo slo,
    @Nullable String part,
    List<Focus> focuses) {
  public Experiment(
      Purpose purpose,
      Scenario scenario,
      LoadPattern load,
      List<Metric> metrics,
      int samples,
      Slo slo) {
    this(purpose, scenario, load, metrics, samples, slo, null, List.of());
  }

  public Experiment(
      Purpose purpose, Scenario scenario, LoadPattern load, List<Metric> metrics, int samples) {
    this(purpose, scenario, load, metrics, samples, Slo.NONE);
  }

  /** Receipts spell it in lower case, as a run's kind. */
  public enum Purpose {
    WARMUP,
    /** Whole answers. */
    DECODE,
    /** Answers of a few tokens, to time the prompt. */
    PREFILL
  }

  public Cell cell(Metric metric) {
    return cell(metric, scenario.context());
  }

  private Cell cell(Metric metric, int context) {
    Double rate = load.rate();
    return new Cell(
        metric,
        context,
        rate == null ? load.streams() : 0,
        metric == Metric.CAPACITY ? null : rate,
        part);
  }

  /** Each cell, with what it sees of a request. */
  Map<Cell, Focus> views() {
    Map<Cell, Focus> views = new LinkedHashMap<>();
    for (Metric metric : metrics) {
      List<Focus> own = focuses.stream().filter(focus -> focus.metric() == metric).toList();
      for (Focus focus :
          own.isEmpty() ? List.of(new Focus(metric, scenario.context(), Optional::of)) : own) {
        views.put(cell(metric, focus.context()), focus);
      }
    }
    return views;
  }

  public List<Cell> cells() {
    return List.copyOf(views().keySet());
  }

  /** Whether none of its figures depends on the clock. */
  public boolean untimed() {
    return !metrics.isEmpty()
        && metrics.stream()
            .allMatch(metric -> MetricTraits.of(metric).is(MetricTraits.Mark.UNTIMED));
  }

  public Experiment with(Scenario other) {
    return new Experiment(purpose, other, load, metrics, samples, slo, part, focuses);
  }

  public Experiment under(LoadPattern other, List<Metric> recorded) {
    return new Experiment(purpose, scenario, other, recorded, samples, slo, part, focuses);
  }

  public Experiment focusedOn(List<Focus> others) {
    return new Experiment(purpose, scenario, load, metrics, samples, slo, part, others);
  }

  public Experiment times(int count) {
    return new Experiment(purpose, scenario, load, metrics, count, slo, part, focuses);
  }

  public Experiment named(String name) {
    return new Experiment(purpose, scenario, load, metrics, samples, slo, name, focuses);
  }
}
