package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.run.answers.AnswerSheet;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.testing.AnsweringServer;
import dev.tokenband.testing.CompatServers;
import dev.tokenband.testing.Paced;
import dev.tokenband.testing.Spoiled;
import dev.tokenband.testing.TrainedModel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the guard on answers catches, what it lets pass, and what it costs. It needs
 * ci/install-servers.
 */
class AnswersBenchmark {
  private static final AnswerPlan ROUNDING_ONLY = new AnswerPlan(true, Double.NaN);
  private static final String RELEASE = Binaries.DEFAULT_RELEASE;
  private static final String Q4_CACHE = "-ctk q4_0 -ctv q4_0";

  /** Other seeds are other weights, on which nothing was tuned. */
  private static final int FIRST_SEED = Integer.getInteger("seed", 200);

  @TempDir Path folder;

  private static AnsweringServer trained(String type, String flags) {
    return new AnsweringServer(RELEASE, TrainedModel.of(type), "-t 1 " + flags);
  }

  private AnswerRecord held(AnsweringServer server, AnswerSheet reference, AnswerPlan plan) {
    AnswerRecord found = server.holdAgainst(reference, plan, folder);
    System.out.println(
        "%s: %s, floor %s, %s"
            .formatted(
                server.name(),
                found.failed() ? "FAILS" : "passes",
                AnswerJudge.number(found.floor()),
                new AnswerJudge(found).summary()));
    return found;
  }

  @Test
  void changesOfATrainedModel() {
    AnswerSheet reference = trained("Q8_0", "").record(folder);
    List<AnsweringServer> harmless = new ArrayList<>();
    Stream.of("", "-t 2", "-ub 16", "-fa off", "-ctk q8_0 -ctv q8_0")
        .forEach(flags -> harmless.add(trained("Q8_0", flags)));
    harmless.add(trained("F16", ""));
    Stream.of("8646", "7423", "5649")
        .forEach(
            release -> harmless.add(new AnsweringServer(release, TrainedModel.of("Q8_0"), "-t 1")));
    SoftAssertions all = new SoftAssertions();
    for (AnsweringServer server : harmless) {
      all.assertThat(held(server, reference, ROUNDING_ONLY).failed()).as(server.name()).isFalse();
    }
    for (AnsweringServer server :
        List.of(
            trained("Q8_0", Q4_CACHE),
            trained("Q4_K_M", ""),
            trained("Q4_0", ""),
            trained("Q8_0", "--rope-freq-base 10000"),
            trained("Q8_0", "--rope-scale 2"))) {
      all.assertThat(held(server, reference, ROUNDING_ONLY).failed()).as(server.name()).isTrue();
    }

    for (String flags : List.of("--rope-freq-base 100", "--grammar 'root ::= [\\n]+'", Q4_CACHE)) {
      all.assertThat(held(trained("Q8_0", flags), reference, AnswerPlan.USUAL).failed())
          .as(flags + " with no annotation")
          .isEqualTo(!flags.equals(Q4_CACHE));
    }
    all.assertAll();
  }

  /** The answers of one server repeat, so each of the ten trials has other weights. */
  @Test
  void spoiledLogits() {
    Map<Spoiled, String> names =
        Map.of(
            Spoiled.ALWAYS, "even on short prompts:",
            Spoiled.DEPTH, "only at depth:",
            Spoiled.BATCH, "only in batches:",
            Spoiled.CACHED, "only behind a cached prompt:");
    SoftAssertions all = new SoftAssertions();
    for (int seed = FIRST_SEED; seed < FIRST_SEED + 10; seed++) {
      String model = "synthetic:dense,seed=" + seed;
      AnswerSheet reference = new AnsweringServer(RELEASE, model, "-t 1").record(folder);
      names.forEach(
          (where, name) -> {
            AnswerRecord found =
                held(
                    new AnsweringServer(RELEASE, model, "-t 1", where.env(1)),
                    reference,
                    ROUNDING_ONLY);
            all.assertThat(new AnswerJudge(found).summary())
                .as(where + " on " + model)
                .contains(name);
          });
    }
    all.assertAll();
  }

  @Test
  void harmlessChanges() {
    List<Boolean> alarms = new ArrayList<>();
    for (String kind : List.of("dense", "moe", "mtp")) {
      for (int trial = 0; trial < 6; trial++) {
        List<AnsweringServer> servers =
            variants("synthetic:" + kind + ",seed=" + (FIRST_SEED + trial), trial == 0);
        AnsweringServer chosen = servers.remove(trial);
        // With one slot, no batch adds to the floor.
        String slots = trial % 2 == 0 || chosen.flags().contains("-np") ? "" : " -np 1";
        AnswerSheet reference =
            new AnsweringServer(chosen.release(), chosen.model(), chosen.flags() + slots)
                .record(folder);
        servers.forEach(server -> alarms.add(held(server, reference, ROUNDING_ONLY).failed()));
      }
    }
    int count = Collections.frequency(alarms, true);
    System.out.println("False alarms: " + count + " in " + alarms.size());
    assertThat(count).isLessThanOrEqualTo(alarms.size() / 100);
  }

  private static List<AnsweringServer> variants(String model, boolean withVulkan) {
    List<AnsweringServer> servers = new ArrayList<>();
    // Older releases cannot load the model with a draft head.
    Stream.of("8646", "7423", "5649")
        .filter(release -> !model.contains("mtp"))
        .forEach(release -> servers.add(new AnsweringServer(release, model, "-t 1")));
    Stream.of("-t 1", "-t 2", "-t 1 -ub 16", "-t 2 -b 64 -ub 64", "-t 1 -fa off")
        .forEach(flags -> servers.add(new AnsweringServer(RELEASE, model, flags)));
    if (model.contains("mtp")) {
      // With several slots, this release does give other answers when it drafts.
      servers.add(
          new AnsweringServer(
              RELEASE, model, "-t 1 -np 1 --spec-type draft-mtp --spec-draft-p-min 0"));
    }
    if (withVulkan) {
      List<String> env =
          CompatServers.vulkanEnv().entrySet().stream().map(Object::toString).toList();
      servers.add(new AnsweringServer(RELEASE, model, "-t 1 -fa off -ngl 99", env));
    }
    return servers;
  }

  /** Passes with and without the guard take turns. */
  @Test
  void timeOnTheEmbeddedModel() {
    List<List<Double>> seconds = List.of(new ArrayList<>(), new ArrayList<>());
    for (int trial = 0; trial < 20; trial++) {
      Tokenband test =
          Setting.ONE_THREAD
              .test(Setting.model(18), Plant.TOKENS)
              .expectNoSlowerThan(reference -> reference.args("-t 1"));
      seconds
          .get(trial % 2)
          .add(Trial.ofTest("", trial % 2 == 0 ? test : unguarded(test)).seconds());
    }
    assertCheap(Samples.median(seconds.get(0)), Samples.median(seconds.get(1)));
  }

  @Test
  void timeOnThePacedServer() {
    List<PacedRun> runs =
        PacedRun.repeat(
            "guarded, then not",
            2,
            folder,
            20,
            25,
            (paced, number) -> {
              Tokenband test =
                  Tokenband.test("paced")
                      .llamaServer(
                          server ->
                              server
                                  .release(RELEASE)
                                  .model(Paced.MODEL)
                                  .args("-t 1")
                                  .env(paced.env(1)))
                      .context(4096)
                      .expectNoSlowerThan(reference -> reference.args("-t 1"));
              return number == 0 ? test : unguarded(test);
            });

    assertThat(runs).allMatch(run -> run.receipt().outcome() == Outcome.PASS && run.loads() == 6);
    assertCheap(runs.get(0).seconds(), runs.get(1).seconds());
  }

  private static Tokenband unguarded(Tokenband test) {
    return test.expectSameAnswers(answers -> answers.maxDivergence(Double.POSITIVE_INFINITY));
  }

  private static void assertCheap(double guarded, double unguarded) {
    System.out.printf(
        "A pass takes %.1f s with the guard, and %.1f s without.%n", guarded, unguarded);
    assertThat(guarded / unguarded).isLessThanOrEqualTo(1.2);
  }
}
