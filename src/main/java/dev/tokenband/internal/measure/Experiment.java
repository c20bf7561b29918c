package dev.tokenband.internal.measure;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.measure.load.LoadPattern;
import dev.tokenband.internal.measure.scenario.Scenario;
import java.util.List;

/** A scenario under a load, with the metrics to record and the number of samples to take. */
public record Experiment(
    Purpose purpose,
    Scenario scenario,
    LoadPattern load,
    List<Metric> metrics,
    int samples,
    Slo slo) {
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
    Double rate = load.rate();
    return new Cell(
        metric,
        scenario.context(),
        rate == null ? load.streams() : 0,
        metric == Metric.CAPACITY ? null : rate);
  }

  public List<Cell> cells() {
    return metrics.stream().map(this::cell).toList();
  }

  /** Whether none of its figures depends on the clock. */
  public boolean untimed() {
    return !metrics.isEmpty()
        && metrics.stream()
            .allMatch(metric -> MetricTraits.of(metric).is(MetricTraits.Mark.UNTIMED));
  }

  public Experiment with(Scenario other) {
    return new Experiment(purpose, other, load, metrics, samples, slo);
  }

  public Experiment under(LoadPattern other, List<Metric> recorded) {
    return new Experiment(purpose, scenario, other, recorded, samples, slo);
  }
}
