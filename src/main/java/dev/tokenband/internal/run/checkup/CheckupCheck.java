package dev.tokenband.internal.run.checkup;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.compare.ComparisonPlan;
import dev.tokenband.internal.run.compare.ComparisonResult;
import dev.tokenband.internal.run.compare.ComparisonRun;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sizes a check-up to the server, and compares it or prints its profile. */
public final class CheckupCheck implements Check {
  public static final double USUAL_DETECT = 0.1;

  private final List<CheckupPart> parts = new ArrayList<>(List.of(CheckupPart.values()));
  private final int longestPrompt;
  private final boolean fixedSizes;
  private final @Nullable ComparisonPlan comparison;
  private final @Nullable ComparisonRun run;
  private @Nullable ServerSurvey survey;
  private @Nullable ServerSurvey ofReference;
  private @Nullable CheckupPlan profile;
  private List<Verdict> verdicts = List.of();

  /** {@code fixedSizes} keeps the parts' lengths the same from run to run, as a baseline needs. */
  public CheckupCheck(
      List<String> skip,
      int longestPrompt,
      boolean fixedSizes,
      @Nullable ComparisonPlan comparison) {
    this.longestPrompt = longestPrompt;
    this.fixedSizes = fixedSizes;
    this.comparison = comparison;
    run = comparison == null ? null : new ComparisonRun(comparison);
    List<String> keys = parts.stream().map(CheckupPart::key).toList();
    for (String key : skip) {
      Require.that(
          keys.contains(key),
          "@Checkup has no part \""
              + key
              + "\" to skip. Use any of "
              + String.join(", ", keys)
              + ".");
    }
    parts.removeIf(part -> skip.contains(part.key()));
    Require.that(!parts.isEmpty(), "@Checkup skips every part. Keep at least one.");
  }

  @Override
  public boolean needsSeries() {
    return comparison == null;
  }

  @Override
  public boolean startsServers() {
    return comparison != null;
  }

  @Override
  public void prepare(ServerPool servers) {
    if (run != null) {
      run.prepare(servers);
    }
  }

  @Override
  public Findings beforeStart(CheckContext test) {
    if (run != null) {
      run.beforeStart();
    }
    return Findings.NONE;
  }

  @Override
  public Optional<List<Experiment>> experiments(CheckContext test) {
    if (profile == null) {
      ServerSurvey found = survey(test);
      CheckupSizes sizes =
          fixedSizes ? CheckupSizes.fixed(longestPrompt, found.contextLimit()) : sizes(found, 0);
      profile = plan(test, found, sizes);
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
    return Optional.of(
        Stream.concat(Stream.of(warmUp), profile.experiments().values().stream()).toList());
  }

  @Override
  public Findings measure(CheckContext test) {
    if (comparison == null || run == null) {
      return Findings.NONE;
    }
    ServerSurvey own = survey(test);
    try {
      if (CheckupPlan.of(parts, own, sizes(own, 0), 1).experiments().isEmpty()) {
        // Only the reference can tell whether all of that was lost.
        test.stopServer();
        run.startReference(test, server -> surveyReference(server, own)).close();
      }
      return compare(test, own, comparison, run);
    } catch (ReferenceDiffers differs) {
      ServerSurvey reference = requireNonNull(ofReference);
      verdicts = lostFeatures(own, reference, comparison.against());
      return verdicts.isEmpty()
          ? compare(test, own.and(reference), comparison, run)
          : Findings.NONE;
    }
  }

  /**
   * The plan was made for a reference like the server under test, and this one can do more or less.
   */
  private static final class ReferenceDiffers extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /**
   * Each side is surveyed on the first start that it is measured on, so that no load goes on a
   * survey alone.
   */
  private Findings compare(
      CheckContext test, ServerSurvey found, ComparisonPlan declared, ComparisonRun starts) {
    CheckupPlan plan = plan(test, found, sizes(found, declared.budgetSeconds()));
    double detect = declared.questions().values().iterator().next().size();
    test.progress().say("It looks for changes of " + Numbers.percent(detect, 0));
    ComparisonResult result =
        starts.compare(
            test,
            List.copyOf(plan.experiments().values()),
            plan.questions(detect),
            server -> surveyReference(server, found));
    Verdict verdict = new CheckupDiagnosis(plan, result).verdict();
    verdicts = List.of(verdict);
    List<String> warnings =
        Stream.concat(result.warnings().stream(), plan.notCovered().stream()).toList();
    return Findings.of(
        result.comparison().naming(cell -> plan.partOf(cell).title), warnings, starts.fences());
  }

  private ServerSurvey survey(CheckContext test) {
    if (survey == null) {
      survey = test.withServer(server -> ServerSurvey.of(server, parts));
    }
    return survey;
  }

  private void surveyReference(ServerHandle server, ServerSurvey own) {
    if (ofReference != null) {
      return;
    }
    try {
      ofReference = ServerSurvey.of(server, parts);
    } catch (TokenbandException e) {
      throw server.server().explain(e);
    }
    if (!ofReference.obstacles().keySet().equals(own.obstacles().keySet())
        || ofReference.contextLimit() < own.contextLimit()) {
      throw new ReferenceDiffers();
    }
  }

  /** A process that is out of reach is no feature that the server has lost. */
  private static List<Verdict> lostFeatures(
      ServerSurvey own, ServerSurvey reference, String against) {
    Map<CheckupFigure, String> lost = new LinkedHashMap<>(own.obstacles());
    lost.keySet()
        .removeIf(figure -> !figure.part().optional() || reference.obstacles().containsKey(figure));
    return ServerSurvey.byName(lost).entrySet().stream()
        .map(each -> each.getKey() + " works on " + against + ", but not here: " + each.getValue())
        .map(detail -> Verdict.of(Outcome.REGRESSION, CheckupDiagnosis.SUBJECT, detail))
        .toList();
  }

  private CheckupSizes sizes(ServerSurvey found, int budgetSeconds) {
    return CheckupSizes.forSpeed(
        found.decodeTokS(),
        found.prefillTokS(),
        budgetSeconds,
        longestPrompt,
        found.contextLimit());
  }

  private CheckupPlan plan(CheckContext test, ServerSurvey found, CheckupSizes sizes) {
    CheckupPlan plan = CheckupPlan.of(parts, found, sizes, test.plan().workload().repeats());
    if (plan.experiments().isEmpty()) {
      throw new VoidException(
          Verdict.of(Outcome.VOID, CheckupDiagnosis.SUBJECT, "no part can be measured")
              .followedBy(plan.notCovered())
              .message());
    }
    test.progress().say(plan.describe());
    return plan;
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    List<Verdict> all = new ArrayList<>(verdicts);
    verdicts.stream().filter(Verdict::passed).forEach(pass -> test.progress().say(pass.message()));
    if (profile == null) {
      return Findings.of(all);
    }
    TextTable table = new TextTable().row("part", "figure", "median");
    for (Series series : test.receipt().series()) {
      BandJudge.doubt(series, 50).ifPresent(all::add);
      OptionalDouble median = series.median();
      table.row(
          profile.partOf(series.cell()).title,
          series.cell().describe(),
          median.isEmpty()
              ? "withheld"
              : Numbers.fixed(median.getAsDouble(), 2) + " " + series.cell().metric().unit());
    }
    test.progress().say(table.render("  ").stripTrailing());
    return Findings.of(all).warnedBy(profile.notCovered());
  }
}
