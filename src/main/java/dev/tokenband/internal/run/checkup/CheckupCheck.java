package dev.tokenband.internal.run.checkup;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.check.Needs;
import dev.tokenband.internal.run.compare.ComparisonPlan;
import dev.tokenband.internal.run.compare.ComparisonResult;
import dev.tokenband.internal.run.compare.ComparisonRun;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.launch.ServerHandle;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A check-up against a reference. Each side is surveyed on the first start that it is measured on,
 * so that no load goes on a survey alone.
 */
public final class CheckupCheck implements Check {
  private final CheckupScope scope;
  private final ComparisonPlan comparison;
  private final double detect;
  private final ComparisonRun run;
  private final CheckupProfile profile;
  private @Nullable ServerSurvey ofReference;
  private @Nullable CheckupPlan compared;
  private List<Verdict> verdicts = List.of();

  public CheckupCheck(CheckupScope scope, ComparisonRun run, CheckupProfile profile) {
    this.profile = profile;
    this.scope = scope;
    this.run = run;
    comparison = run.plan();
    detect = comparison.questions().values().iterator().next().size();
  }

  /** The plan was made for a reference like the server under test, and this one is not. */
  private static final class ReferenceDiffers extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  @Override
  public Needs needs() {
    return Needs.OWN_STARTS;
  }

  @Override
  public void prepare(ServerPool servers) {
    run.prepare(servers);
  }

  @Override
  public Findings beforeStart(CheckContext test) {
    run.beforeStart();
    return Findings.NONE;
  }

  /** For a test method that reads figures. */
  @Override
  public Optional<List<Experiment>> experiments(CheckContext test) {
    return profile.experiments(test);
  }

  @Override
  public Findings measure(CheckContext test) {
    ServerSurvey own =
        test.withServer(server -> ServerSurvey.of(server, "the server under test", scope));
    own.requireDepth(scope);
    try {
      if (plan(test, own).experiments().isEmpty()) {
        // Only the reference can tell whether all of that was lost.
        test.stopServer();
        run.startReference(test, server -> surveyReference(test, server, own)).close();
      }
      return compare(test, own);
    } catch (ReferenceDiffers differs) {
      ServerSurvey reference = requireNonNull(ofReference);
      verdicts = own.lostSince(reference, comparison.against(), scope, detect);
      if (verdicts.isEmpty()) {
        return compare(test, own.and(reference));
      }
      run.found(
          test,
          "a lost feature",
          server ->
              !ServerSurvey.of(server, "the server", scope)
                  .lostSince(reference, comparison.against(), scope, detect)
                  .isEmpty());
      return Findings.NONE;
    }
  }

  private Findings compare(CheckContext test, ServerSurvey found) {
    found.requireDepth(scope);
    CheckupPlan plan = plan(test, found);
    plan.announce(test.progress());
    compared = plan;
    ComparisonResult result =
        run.compare(
            test,
            plan.experiments(),
            plan.questions(detect),
            server -> surveyReference(test, server, found));
    CheckupDiagnosis diagnosis = new CheckupDiagnosis(scope, plan, result);
    test.progress().detail(diagnosis.table());
    verdicts = run.besideAnswers(result, List.of(diagnosis.verdict()));
    return run.findings(result, plan.warnings());
  }

  private void surveyReference(CheckContext test, ServerHandle server, ServerSurvey own) {
    if (ofReference != null) {
      return;
    }
    ofReference = ServerSurvey.of(server, "the reference", scope);
    CheckupPlan planned = plan(test, own);
    CheckupPlan forBoth = plan(test, own.and(ofReference));
    if (!forBoth.cells().equals(planned.cells())
        || !forBoth.sizes().equals(planned.sizes())
        || !own.lostSince(ofReference, comparison.against(), scope, detect).isEmpty()) {
      throw new ReferenceDiffers();
    }
  }

  private CheckupPlan plan(CheckContext test, ServerSurvey found) {
    return CheckupPlan.of(
            scope.parts(),
            found.obstacles(),
            found.sizes(scope),
            part -> part.samplesToCompare(test.plan().workload().repeats()))
        .withStallsLast();
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    for (Verdict verdict : verdicts) {
      if (verdict.passed() && verdict.subject().equals(CheckupDiagnosis.SUBJECT)) {
        test.progress().say(verdict.firstLine());
        requireNonNull(compared).tellWhatIsLeftOut(test.progress());
      }
    }
    Findings profiled = profile.judge(test, methodPassed);
    return Findings.of(Stream.concat(verdicts.stream(), profiled.verdicts().stream()).toList());
  }
}
