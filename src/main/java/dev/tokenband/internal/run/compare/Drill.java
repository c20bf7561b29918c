package dev.tokenband.internal.run.compare;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.server.client.Request;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One kind of burst at one context. It feeds one cell, or both prefill and TTFT. */
interface Drill {
  List<Cell> cells();

  /** Gets a freshly started server ready: its context filled, its first slow request behind it. */
  void prepare(ComparedServer side, int start);

  /** Called when both sides are up and prepared. Until then a burst is a whole run. */
  default void shorten(ComparedServer one, ComparedServer other) {}

  /** The request for one side of a pair. No two pairs of a comparison have the same number. */
  Request ask(ComparedServer side, int pair);

  /** The drills that cover these metrics at the workload's contexts. */
  static List<Drill> of(ComparisonSetup contest, ComparisonNotes notes) {
    WorkloadPlan workload = contest.workload();
    List<Drill> drills = new ArrayList<>();
    Map<Integer, List<Cell>> prefills = new LinkedHashMap<>();
    for (int context : workload.contexts()) {
      for (Metric metric : contest.metrics()) {
        if (metric == Metric.DECODE) {
          drills.add(new DecodeDrill(context, contest, notes));
          continue;
        }
        boolean ownRun = metric == Metric.PREFILL && workload.prefillTokens() > 0;
        Cell cell = new Cell(metric, ownRun ? workload.prefillTokens() : context, 1);
        prefills.computeIfAbsent(cell.context(), length -> new ArrayList<>()).add(cell);
      }
    }
    prefills
        .values()
        .forEach(cells -> drills.add(new PrefillDrill(cells.stream().distinct().toList())));
    return drills;
  }
}
