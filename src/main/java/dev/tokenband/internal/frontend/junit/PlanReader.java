package dev.tokenband.internal.frontend.junit;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.ExpectBaseline;
import dev.tokenband.ExpectBuildArch;
import dev.tokenband.ExpectDraftHead;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectPlacement;
import dev.tokenband.Fenced;
import dev.tokenband.Stage;
import dev.tokenband.Sweep;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.plan.BaselinePlan;
import dev.tokenband.internal.core.plan.BuildExpectation;
import dev.tokenband.internal.core.plan.ConcurrencyPlan;
import dev.tokenband.internal.core.plan.DraftExpectation;
import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.PlacementExpectation;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.SweepPlan;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.server.client.Corpus;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.UserPaths;
import java.lang.annotation.Annotation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a test's annotations into a validated plan. Nothing has started yet. */
final class PlanReader {
  private final Annotations annotations;
  private final Settings settings;
  private final Placeholders placeholders;

  PlanReader(Annotations annotations, Settings settings, Placeholders placeholders) {
    this.annotations = annotations;
    this.settings = settings;
    this.placeholders = placeholders;
  }

  /** {@code identity} is asked last, once the placeholders that the test uses are known. */
  TestPlan read(Function<Secrets, TestIdentity> identity, boolean takesReceipt) {
    ServerReader servers = new ServerReader(settings, placeholders);
    ServerPlan server = servers.read(annotations);
    Expectations expected = expectations(servers, server);
    WorkloadPlan workload = workload();
    ConcurrencyPlan concurrency =
        read(
            Concurrency.class,
            a -> new ConcurrencyPlan(list(a.value()), Duration.ofSeconds(a.windowSeconds())));
    FencePlan fences = requireNonNullElse(read(Fenced.class, this::fences), FencePlan.NONE);
    SweepPlan sweep = read(Sweep.class, this::sweep);

    // A comparison takes its own runs, so a context alone asks for no others beside it.
    boolean shapesRuns =
        annotations.nearest(Context.class).isPresent()
            || annotations.nearest(Workload.class).isPresent();
    boolean measuresRuns =
        takesReceipt
            || concurrency != null
            || sweep != null
            || !expected.bands().isEmpty()
            || expected.baseline() != null
            || (expected.draft() != null && !Double.isNaN(expected.draft().minAcceptance()))
            || (shapesRuns && expected.comparison() == null);
    Secrets secrets =
        expected.secretsWith(server).and(sweep == null ? Secrets.NONE : sweep.secrets());
    return new TestPlan(
        identity.apply(secrets),
        settings,
        server,
        workload,
        concurrency,
        fences,
        expected,
        sweep,
        measuresRuns);
  }

  private <A extends Annotation, P> @Nullable P read(Class<A> type, Function<A, P> reader) {
    return annotations.nearest(type).map(reader).orElse(null);
  }

  private Expectations expectations(ServerReader servers, ServerPlan server) {
    return new Expectations(
        annotations.bands().stream().map(band -> BandReader.read(band, placeholders)).toList(),
        read(
            ExpectBuildArch.class,
            a ->
                BuildExpectation.of(
                    placeholders.text(a.value()),
                    placeholders.texts(a.includes()),
                    placeholders.texts(a.cpu()))),
        read(
            ExpectDraftHead.class,
            a -> new DraftExpectation(a.value(), placeholders.text(a.type()), a.minAcceptance())),
        read(ExpectPlacement.class, a -> new PlacementExpectation(a.value(), a.minGpuMiB())),
        read(ExpectNoSlowerThan.class, a -> servers.comparison(a, server)),
        read(
            ExpectBaseline.class,
            a ->
                new BaselinePlan(
                    UserPaths.of("@ExpectBaseline file", placeholders.text(a.file())),
                    a.tolerance(),
                    List.of(a.metrics()))));
  }

  private WorkloadPlan workload() {
    List<Integer> contexts =
        requireNonNullElse(
            read(Context.class, a -> list(a.value())), WorkloadPlan.DEFAULT.contexts());
    Workload workload = annotations.nearest(Workload.class).orElse(null);
    if (workload == null) {
      return WorkloadPlan.DEFAULT.withContexts(contexts);
    }
    String corpus = placeholders.text(workload.corpus());
    Path corpusFile = corpus.isEmpty() ? null : UserPaths.of("@Workload corpus", corpus);
    // Read now, so that a bad file is known before anything starts.
    Corpus.of(corpusFile);
    String request = placeholders.text(workload.request());
    return new WorkloadPlan(
        contexts,
        workload.tokens(),
        workload.repeats(),
        workload.warmups(),
        workload.prefillTokens(),
        corpusFile,
        request.isBlank() ? "{}" : request,
        workload.chat(),
        workload.prefillOnce());
  }

  private FencePlan fences(Fenced fenced) {
    return FencePlan.of(
        List.of(fenced.value()),
        placeholders.text(fenced.cpus()),
        placeholders.text(fenced.memory()));
  }

  private SweepPlan sweep(Sweep sweep) {
    return new SweepPlan(
        Arrays.stream(sweep.value()).map(this::candidates).toList(), sweep.metric());
  }

  private List<SweepPlan.Candidate> candidates(Stage stage) {
    return Arrays.stream(stage.value())
        .map(flags -> new SweepPlan.Candidate(placeholders.words(flags)))
        .toList();
  }

  private static List<Integer> list(int[] values) {
    return Arrays.stream(values).boxed().toList();
  }
}
