package dev.tokenband.internal.frontend.builder;

import dev.tokenband.Arrivals;
import dev.tokenband.Checkup;
import dev.tokenband.Concurrency;
import dev.tokenband.Context;
import dev.tokenband.Embeddings;
import dev.tokenband.ExpectSlo;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.plan.EmbeddingPlan;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.measure.load.LoadPattern;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.measure.load.SustainedStreams;
import dev.tokenband.internal.run.baseline.BaselineKey;
import dev.tokenband.internal.server.client.Corpus;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reads a test's scenario and its load. */
final class TrafficReader {
  private final Declaration declared;
  private final Placeholders placeholders;
  // Stored in users' baselines: a change in the wording of a part orphans their entries.
  private final List<String> keyParts = new ArrayList<>();
  private final ScenarioReader scenarioReader;

  TrafficReader(Declaration declared, Placeholders placeholders) {
    this.declared = declared;
    this.placeholders = placeholders;
    scenarioReader = new ScenarioReader(declared, placeholders, keyParts);
  }

  /** Known once the traffic has been read. */
  String scenarioName() {
    return scenarioReader.name();
  }

  /** Once it has been read: whether the test says anything of its traffic. */
  boolean isDeclared() {
    return declared.has(Context.class) || declared.has(Workload.class) || !keyParts.isEmpty();
  }

  Traffic read() {
    WorkloadPlan workload =
        declared
            .get(Embeddings.class)
            .map(a -> workload().withEmbeddings(new EmbeddingPlan(a.batch(), a.rerank())))
            .orElseGet(this::workload);
    List<LoadPattern> loads =
        declared.get(Concurrency.class).map(this::streams).orElse(List.of(new OneAtATime()));
    declared
        .get(Checkup.class)
        .ifPresent(checkup -> keyParts.add(CheckupReader.keyPart(checkup, placeholders)));
    if (workload.naturalStop()) {
      keyParts.add("natural stop");
    }
    Traffic traffic =
        scenarioReader
            .read(workload)
            .map(scenarios -> new Traffic(workload, scenarios, loads, keyParts))
            .orElseGet(() -> Traffic.ofFiller(workload, loads, keyParts));
    Require.that(
        traffic.generates()
            || declared.get(ExpectSlo.class).filter(slo -> !Double.isNaN(slo.tpotMs())).isEmpty(),
        "@Embeddings generates no tokens, so tpotMs could never be missed. Give @ExpectSlo latencyMs.");
    Optional<Arrivals> arrivals = declared.get(Arrivals.class);
    if (arrivals.isPresent()) {
      traffic =
          new Traffic(
              workload,
              traffic.scenarios(),
              ArrivalsReader.loads(arrivals.get(), traffic.scenarios(), keyParts),
              keyParts);
    }
    Require.that(
        !workload.prefillOnce() || !traffic.overlapping(),
        "prefillOnce repeats one stream's decoding, so it cannot go with @Concurrency or @Arrivals. Remove one of them.");
    return traffic.heldTo(
        declared.get(ExpectSlo.class).map(this::slo).orElse(Slo.NONE),
        arrivals.filter(Arrivals::findCapacity).isPresent());
  }

  /** The limits change what goodput and capacity mean, so they are part of a baseline's key. */
  private Slo slo(ExpectSlo expected) {
    Slo slo = Slo.of(expected.ttftMs(), expected.tpotMs(), expected.latencyMs(), expected.share());
    keyParts.add("SLO " + slo.limits() + " for " + slo.share());
    return slo;
  }

  private List<LoadPattern> streams(Concurrency concurrency) {
    List<Integer> streams = list(concurrency.value());
    Require.distinctAndPositive("@Concurrency", streams);
    Require.that(concurrency.windowSeconds() > 0, "@Concurrency windowSeconds must be 1 or more.");
    keyParts.add("streams " + BaselineKey.sorted(streams));
    keyParts.add("window " + concurrency.windowSeconds() + " s");
    Duration window = Duration.ofSeconds(concurrency.windowSeconds());
    return streams.stream().<LoadPattern>map(count -> new SustainedStreams(count, window)).toList();
  }

  private WorkloadPlan workload() {
    List<Integer> contexts =
        declared
            .get(Context.class)
            .map(a -> list(a.value()))
            .orElse(WorkloadPlan.DEFAULT.contexts());
    Workload workload = declared.get(Workload.class).orElse(null);
    if (workload == null) {
      return WorkloadPlan.DEFAULT.withContexts(contexts);
    }
    String corpus = placeholders.text(workload.corpus());
    Path corpusFile = corpus.isEmpty() ? null : UserPaths.of("@Workload corpus", corpus);
    // Read now, so that a bad file is known before anything starts.
    Corpus.of(corpusFile);
    return new WorkloadPlan(
        contexts,
        workload.tokens(),
        workload.repeats(),
        workload.warmups(),
        workload.prefillTokens(),
        corpusFile,
        requestFields(workload.request(), placeholders),
        workload.chat(),
        workload.prefillOnce(),
        workload.naturalStop(),
        null);
  }

  static String requestFields(String template, Placeholders placeholders) {
    String request = placeholders.text(template);
    return request.isBlank() ? "{}" : request;
  }

  private static List<Integer> list(int[] values) {
    return Arrays.stream(values).boxed().toList();
  }
}
