package dev.tokenband.internal.run;

import dev.tokenband.Fence;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.measure.RawRow;
import dev.tokenband.internal.measure.RunLog;
import dev.tokenband.internal.measure.TimedRuns;
import dev.tokenband.internal.measure.WorkloadRuns;
import dev.tokenband.internal.run.sweep.Trial;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoublePredicate;
import org.jspecify.annotations.Nullable;

/** The verified runs of one row of a sweep. They go to the row's folder, not into the receipt. */
final class TrialRuns implements RunLog {
  private final ServerUnderTest session;
  private final Path rawRows;
  private final Cell cell;
  private final List<Band> memoryBands;
  private List<Series> measured = List.of();
  private @Nullable String disturbance;

  TrialRuns(ServerUnderTest session, Path folder, Cell cell, List<Band> memoryBands) {
    this.session = session;
    this.cell = cell;
    this.memoryBands = memoryBands;
    rawRows = folder.resolve(RawRow.FILE_NAME);
  }

  /** Stops after an undisturbed first run that is {@code hopeless}. */
  void take(
      ServerHandle handle, Telemetry telemetry, WorkloadPlan workload, DoublePredicate hopeless) {
    telemetry.watch(handle.server().process().orElse(null));
    boolean mustBeQuiet = session.plan.fences().required().contains(Fence.QUIET);
    TimedRuns runs =
        new TimedRuns(handle.client(), telemetry, mustBeQuiet, 0, this, session.progress);
    try {
      measured =
          new WorkloadRuns(runs, workload, memoryBands, session.progress)
              .warmUp()
              .until(soFar -> isLost(soFar.get(0), hopeless))
              .measure(context -> null, this);
    } catch (TokenbandException e) {
      throw handle.server().explain(e);
    }
  }

  Trial trial(List<String> notes, double seconds) {
    Series series =
        measured.stream().filter(each -> each.cell().equals(cell)).findFirst().orElseThrow();
    if (series.withheld() != null) {
      return Trial.failed(series.withheld(), seconds);
    }
    Verdict miss =
        memoryBands.stream()
            .flatMap(band -> BandJudge.judge(band, measured).stream())
            .filter(verdict -> !verdict.passed())
            .findFirst()
            .orElse(null);
    return new Trial(
        series.samples(),
        peak(Metric.PEAK_RSS_MIB),
        peak(Metric.PEAK_VRAM_MIB),
        null,
        miss,
        notes,
        disturbance,
        seconds);
  }

  @Override
  public void raw(RawRow row) {
    Disk.append(rawRows, Json.line(row) + "\n");
  }

  @Override
  public void ran(Run run) {
    if (disturbance == null && run.status().equals(TimedRuns.OK)) {
      disturbance = run.disturbance();
    }
  }

  private boolean isLost(Run run, DoublePredicate hopeless) {
    Double value =
        switch (cell.metric()) {
          case PREFILL -> run.prefillTokS();
          case TTFT_MS -> run.ttftMs();
          default -> run.decodeTokS();
        };
    return run.context() == cell.context()
        && run.disturbance() == null
        && value != null
        && hopeless.test(value);
  }

  private @Nullable Double peak(Metric metric) {
    return measured.stream()
        .filter(series -> series.cell().metric() == metric)
        .flatMap(series -> series.samples().stream())
        .max(Double::compare)
        .orElse(null);
  }
}
