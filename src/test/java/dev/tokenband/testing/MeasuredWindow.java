package dev.tokenband.testing;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.measure.SampleLog;
import dev.tokenband.internal.measure.SeriesMeasurer;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.measure.load.SustainedStreams;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One window of sustained streams on a server, with its prefill rounds, as a test measures it. */
public final class MeasuredWindow implements SampleLog {
  public final List<Load> loads = new ArrayList<>();
  public List<Series> series = List.of();
  public String disturbance;
  public TokenbandException failure;

  public static MeasuredWindow of(
      ServerHandle server, WorkloadPlan workload, int streams, Duration length, Path folder) {
    return of(server, workload, streams, length, folder, false);
  }

  /** It keeps the 75th percentile beside the usual ones. */
  public static MeasuredWindow of(
      ServerHandle server,
      WorkloadPlan workload,
      int streams,
      Duration length,
      Path folder,
      boolean mustBeQuiet) {
    MeasuredWindow window = new MeasuredWindow();
    Band p75 = new Band(Metric.ITL_MS, 75, 0, 0, Double.NaN, 1, 2, Double.NaN, true);
    try (Telemetry telemetry = Telemetry.start(folder)) {
      telemetry.watch(server.server().process().orElse(null));
      new SeriesMeasurer(server, telemetry, mustBeQuiet, 0, window, Progress.SILENT)
          .measure(
              Traffic.ofFiller(workload, List.of(new SustainedStreams(streams, length)), List.of()),
              List.of(p75));
    } catch (TokenbandException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      window.failure = e;
    }
    return window;
  }

  public Load load() {
    return loads.get(loads.size() - 1);
  }

  public Series series(Metric metric) {
    return series.stream().filter(one -> one.cell().metric() == metric).findFirst().orElseThrow();
  }

  @Override
  public void sustained(Load window, Doubt doubt) {
    loads.add(window);
  }

  @Override
  public void disturbed(String noun, String evidence) {
    disturbance = evidence;
  }

  @Override
  public void summed(List<Series> measured) {
    series = measured;
  }
}
