package dev.tokenband.internal.run.checkup;

import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.run.baseline.Baseline;
import dev.tokenband.internal.run.baseline.BaselineCheck;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.check.Needs;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A check-up of one server: it prints every figure, and a baseline may judge them. */
public final class CheckupProfile implements Check {
  private final CheckupScope scope;
  private final @Nullable BaselineCheck baseline;
  private @Nullable CheckupPlan plan;

  public CheckupProfile(CheckupScope scope, @Nullable BaselineCheck baseline) {
    this.scope = scope;
    this.baseline = baseline;
  }

  @Override
  public Needs needs() {
    return Needs.SERIES;
  }

  @Override
  public Optional<List<Experiment>> experiments(CheckContext test) {
    if (plan == null) {
      plan = plan(test);
      plan.announce(test.progress());
      // Every start that is measured should begin alike, and this one has served the survey.
      test.stopServer();
    }
    Experiment warmUp =
        new Experiment(
            Experiment.Purpose.WARMUP,
            ClientRequests.sampled(32, 8),
            new OneAtATime(),
            List.of(),
            1);
    return Optional.of(Stream.concat(Stream.of(warmUp), plan.experiments().stream()).toList());
  }

  private CheckupPlan plan(CheckContext test) {
    ServerSurvey survey = test.withServer(server -> ServerSurvey.of(server, "the server", scope));
    Baseline recorded = baseline == null ? null : baseline.found().orElse(null);
    if (recorded == null) {
      survey.requireDepth(scope);
    }
    CheckupSizes sizes =
        recorded == null ? survey.sizes(scope) : survey.sizes(scope).asRecorded(recorded.cells());
    CheckupPlan full =
        CheckupPlan.of(
            scope.parts(), survey.obstacles(), sizes, part -> test.plan().workload().repeats());
    return recorded == null ? full : full.keeping(recorded.applyTo(full.cells()));
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    if (plan == null) {
      return Findings.NONE;
    }
    List<Verdict> doubts = new ArrayList<>();
    TextTable table = new TextTable().row("part", "figure", "median");
    for (Series series : test.receipt().series()) {
      BandJudge.doubt(series, 50).ifPresent(doubts::add);
      OptionalDouble median = series.median();
      table.row(
          CheckupPart.of(series.cell()).title,
          series.cell().in(null).describe(),
          median.isEmpty()
              ? "withheld"
              : Numbers.fixed(median.getAsDouble(), 2) + " " + series.cell().metric().unit());
    }
    for (Cell cell : plan.cells()) {
      if (test.receipt().series().stream().noneMatch(series -> series.cell().equals(cell))) {
        doubts.add(BandJudge.notMeasured(cell, test.receipt().series()));
      }
    }
    test.progress().detail(table.render("  ").stripTrailing());
    plan.tellWhatIsLeftOut(test.progress());
    return Findings.of(doubts).warnedBy(plan.warnings());
  }
}
