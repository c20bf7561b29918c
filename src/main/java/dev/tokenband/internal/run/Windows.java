package dev.tokenband.internal.run;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.plan.ConcurrencyPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.measure.load.LoadRunner;
import dev.tokenband.internal.server.launch.ServerHandle;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A test's windows of parallel streams, each saved in the receipt as soon as it ends. */
final class Windows {
  private static final int MOST_REPEATS = 3;

  private final ServerUnderTest session;
  private final ReceiptRecorder ledger;
  private final ConcurrencyPlan concurrency;
  private final boolean mustBeQuiet;
  private final LoadRunner runner;
  private boolean warned;

  Windows(ServerUnderTest session, ServerHandle handle, ConcurrencyPlan concurrency) {
    this.session = session;
    this.concurrency = concurrency;
    ledger = session.ledger;
    TestPlan plan = session.plan;
    mustBeQuiet = plan.fences().required().contains(Fence.QUIET);
    runner =
        new LoadRunner(
            handle,
            plan.workload(),
            plan.expectations().bands(),
            mustBeQuiet,
            session.telemetry,
            session.progress);
  }

  List<Series> measure() {
    Map<Cell, Series> byCell = new LinkedHashMap<>();
    for (int context : session.plan.workload().contexts()) {
      for (int streams : concurrency.streams()) {
        LoadRunner.Result result = undisturbed(context, streams);
        // Contexts share a prefill run of its own, which one sound window is enough for.
        result
            .series()
            .forEach(
                series ->
                    byCell.merge(
                        series.cell(), series, (old, now) -> old.withheld() == null ? old : now));
        ledger.summed(List.copyOf(byCell.values()));
        ledger.write();
        if (result.failure() != null) {
          throw result.failure();
        }
      }
    }
    return ledger.series;
  }

  private LoadRunner.Result undisturbed(int context, int streams) {
    String name =
        "the window at " + context + " with " + streams + (streams == 1 ? " stream" : " streams");
    for (int attempt = 0; ; attempt++) {
      session.progress.say("Measuring " + name);
      LoadRunner.Result result = runner.measure(context, streams, concurrency.window());
      ledger.loads.add(result.load());
      if (result.disturbance() == null) {
        return result;
      }
      String evidence = name + " was disturbed: " + result.disturbance();
      if (!mustBeQuiet || attempt == MOST_REPEATS) {
        ledger.fences.miss(Fence.QUIET, evidence);
        if (!mustBeQuiet && !warned) {
          warned = true;
          ledger.warnings.add(
              "The machine was not quiet; " + evidence + ". @Fenced(QUIET) repeats such windows.");
        }
        return result;
      }
      session.progress.say("Repeating, since " + evidence);
      ledger.write();
    }
  }
}
