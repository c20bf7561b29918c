package dev.tokenband.internal.frontend.builder;

import dev.tokenband.Checkup;
import dev.tokenband.ExpectBaseline;
import dev.tokenband.ExpectBuildArch;
import dev.tokenband.ExpectDraftHead;
import dev.tokenband.ExpectFasterThan;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectPlacement;
import dev.tokenband.ExpectSameAnswers;
import dev.tokenband.ExpectSetup;
import dev.tokenband.Fenced;
import dev.tokenband.Stage;
import dev.tokenband.Sweep;
import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.plan.BaselinePlan;
import dev.tokenband.internal.core.plan.BuildExpectation;
import dev.tokenband.internal.core.plan.DraftExpectation;
import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.PlacementExpectation;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.SweepPlan;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.plan.Work;
import dev.tokenband.internal.core.result.FactExpectations;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.run.baseline.BaselineCheck;
import dev.tokenband.internal.run.baseline.RecordedAnswersCheck;
import dev.tokenband.internal.run.cause.BuildLine;
import dev.tokenband.internal.run.cause.CauseCheck;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.Needs;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.run.compare.ComparisonCheck;
import dev.tokenband.internal.run.compare.ComparisonPlan;
import dev.tokenband.internal.run.compare.ComparisonRun;
import dev.tokenband.internal.run.compare.DistinctSidesCheck;
import dev.tokenband.internal.run.sweep.SweepCheck;
import dev.tokenband.internal.run.threshold.BandCheck;
import dev.tokenband.internal.run.threshold.PredictableTextCheck;
import dev.tokenband.internal.run.threshold.SetupCheck;
import dev.tokenband.internal.run.threshold.SloCheck;
import dev.tokenband.internal.run.threshold.WarningCheck;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns a declaration into a validated test. Nothing has started yet. */
public final class DefinitionReader {
  private final Declaration declared;
  private final Settings settings;
  private final Placeholders placeholders;
  private BuildLine builds = BuildLine.NONE;

  public DefinitionReader(Declaration declared, Settings settings, Placeholders placeholders) {
    this.declared = declared;
    this.settings = settings;
    this.placeholders = placeholders;
  }

  /**
   * For a test that explains its regression, and whose two servers are the ends of those builds.
   */
  public DefinitionReader searching(BuildLine line) {
    builds = line;
    return this;
  }

  /**
   * Validates the declaration, and turns it into what the runner takes.
   *
   * @param identity is asked last, once the placeholders and secrets that the test uses are known
   * @param readsFigures whether the caller wants figures even if no check needs them
   */
  public TestDefinition read(Function<Secrets, TestIdentity> identity, boolean readsFigures) {
    ServerReader servers = new ServerReader(settings, placeholders);
    ServerPlan server = servers.read(ServerReader.declaredIn(declared));
    Expectations expected = expectations();
    TrafficReader trafficReader = new TrafficReader(declared, placeholders);
    Traffic traffic = trafficReader.read().askingFor(JudgedMetrics.namedIn(declared));
    FencePlan fences = declared.get(Fenced.class).map(this::fences).orElse(FencePlan.NONE);
    Optional<SweepPlan> sweep = declared.get(Sweep.class).map(this::sweep);
    AnswerPlan answers = answers();
    Optional<ComparisonPlan> comparison =
        new ComparisonReader(servers, placeholders, server, traffic, answers).read(declared);

    JudgedMetrics.requireMeasurable(
        declared, traffic, comparison.map(plan -> plan.questions().keySet()).orElse(Set.of()));

    // A baseline comes last, because it is recorded only if all the other checks have passed.
    List<Check> checks = new ArrayList<>();
    traffic.scenarios().stream()
        .flatMap(scenario -> scenario.warnings().stream())
        .forEach(warning -> checks.add(new WarningCheck(warning)));
    declared.warnings().forEach(warning -> checks.add(new WarningCheck(warning)));
    checks.add(new PredictableTextCheck());
    // The reference of a sweep is its start, which the winner may well equal.
    comparison
        .filter(plan -> sweep.isEmpty())
        .ifPresent(plan -> checks.add(new DistinctSidesCheck(server, plan)));
    sweep.ifPresent(plan -> checks.add(new SweepCheck(plan, server, answers)));
    checks.add(new SetupCheck(expected));
    checks.add(new BandCheck(expected.bands(), traffic));
    if (traffic.countsGoodput()) {
      checks.add(new SloCheck(traffic));
    }
    Optional<BaselineCheck> baseline = declared.get(ExpectBaseline.class).map(this::baseline);
    ComparisonRun run = comparison.map(ComparisonRun::new).orElse(null);
    declared
        .get(Checkup.class)
        .map(
            checkup ->
                CheckupReader.read(
                    checkup, declared, placeholders, traffic, run, baseline.orElse(null)))
        .or(() -> Optional.ofNullable(run).map(ComparisonCheck::new))
        .map(check -> run == null ? check : new CauseCheck(check, run, builds))
        .ifPresent(checks::add);
    baseline.ifPresent(checks::add);
    if (answers.declared() && answers.comparesAnswers() && comparison.isEmpty()) {
      baseline.ifPresent(
          figures ->
              checks.add(new RecordedAnswersCheck(figures.file(), answers, settings.record())));
    }

    Secrets secrets =
        server
            .secrets()
            .and(traffic.workload().secrets())
            .and(
                comparison
                    .map(plan -> plan.reference().secrets().and(plan.referenceWorkload().secrets()))
                    .orElse(Secrets.NONE))
            .and(sweep.map(SweepPlan::secrets).orElse(Secrets.NONE));
    // A comparison takes its own samples, so declaring its traffic asks for no others beside them.
    boolean measuresSeries =
        readsFigures
            || Needs.ofAll(checks).series()
            || (comparison.isEmpty() && trafficReader.isDeclared());
    TestPlan plan =
        new TestPlan(
            identity.apply(secrets),
            settings,
            server,
            traffic.workload(),
            new Work(trafficReader.scenarioName(), traffic.workload().tokens()),
            fences,
            expected,
            secrets);
    return new TestDefinition(plan, traffic, checks, measuresSeries);
  }

  private AnswerPlan answers() {
    Optional<ExpectSameAnswers> expected = declared.get(ExpectSameAnswers.class);
    Require.that(
        expected.isEmpty()
            || Stream.of(
                    ExpectNoSlowerThan.class,
                    ExpectFasterThan.class,
                    Sweep.class,
                    ExpectBaseline.class)
                .anyMatch(declared::has),
        "@ExpectSameAnswers has nothing to compare the answers with. Add @ExpectNoSlowerThan, @ExpectFasterThan, @Sweep or @ExpectBaseline.");
    return expected.map(a -> new AnswerPlan(true, a.maxDivergence())).orElse(AnswerPlan.USUAL);
  }

  private Expectations expectations() {
    return new Expectations(
        declared.bands().stream().map(band -> BandReader.read(band, placeholders)).toList(),
        declared
            .get(ExpectBuildArch.class)
            .map(
                a ->
                    BuildExpectation.of(
                        placeholders.text(a.value()),
                        placeholders.texts(a.includes()),
                        placeholders.texts(a.cpu())))
            .orElse(null),
        declared
            .get(ExpectDraftHead.class)
            .map(
                a ->
                    new DraftExpectation(a.value(), placeholders.text(a.type()), a.minAcceptance()))
            .orElse(null),
        declared
            .get(ExpectPlacement.class)
            .map(a -> new PlacementExpectation(a.value(), a.minGpuMiB()))
            .orElse(null),
        declared
            .get(ExpectSetup.class)
            .map(a -> FactExpectations.parseAll(placeholders.texts(a.value())))
            .orElse(List.of()));
  }

  private BaselineCheck baseline(ExpectBaseline baseline) {
    Path file = UserPaths.of("@ExpectBaseline file", placeholders.text(baseline.file()));
    return new BaselineCheck(
        declared.has(Checkup.class)
            ? BaselinePlan.ofEveryFigure(file, baseline.tolerance())
            : new BaselinePlan(file, baseline.tolerance(), List.of(baseline.metrics())),
        settings);
  }

  private FencePlan fences(Fenced fenced) {
    return FencePlan.of(
        List.of(fenced.value()),
        placeholders.text(fenced.cpus()),
        placeholders.text(fenced.memory()));
  }

  private SweepPlan sweep(Sweep sweep) {
    return new SweepPlan(
        Arrays.stream(sweep.value()).map(this::candidates).toList(),
        sweep.metric(),
        sweep.budgetSeconds());
  }

  private List<SweepPlan.Candidate> candidates(Stage stage) {
    return Arrays.stream(stage.value())
        .map(flags -> new SweepPlan.Candidate(placeholders.words(flags)))
        .toList();
  }
}
