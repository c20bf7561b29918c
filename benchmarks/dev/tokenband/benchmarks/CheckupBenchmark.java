package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.TestResult;
import dev.tokenband.internal.server.llama.gguf.ModelAddOns;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.Zoo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Whether a check-up of the embedded model catches and names each regression, and how long it
 * takes. It resumes and takes limits as {@link ComparisonBenchmark} does. A regression under the
 * wrong name is logged as VOID.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CheckupBenchmark {
  private static final String MODEL = "synthetic:dense";
  private static final double SIZE = 0.15;
  private static final double LOSS_SHOWN = 0.2;
  private static final int ROUNDS = Integer.getInteger("rounds", 3);
  private static final int UNCHANGED_RUNS = Integer.getInteger("runs", 20);

  private final Logbook logbook = new Logbook();

  /**
   * @param named what the first line must hold
   * @param kind null where flags make the difference
   */
  private record Regression(
      String named, String model, String flags, String referenceFlags, Zoo kind, double size) {
    String name() {
      return kind == null ? flags : kind.name();
    }

    String[] env(double times) {
      return kind == null ? new String[0] : kind.env(times * size);
    }

    Tokenband test() {
      Tokenband test = Tokenband.test("CheckupBenchmark");
      // A @LlamaServer either embeds or answers.
      return (kind == Zoo.EMBEDDINGS
              ? test.openAiServer(
                  server ->
                      server
                          .command(
                              RealServer.binary().executable().toString(),
                              "-m",
                              RealServer.model(model).toString(),
                              "-c 10240 --port {port}")
                          .args(flags)
                          .env(env(1)))
              : test.llamaServer(
                  server ->
                      server
                          .release(Binaries.DEFAULT_RELEASE)
                          .model(model)
                          .args(flags)
                          .env(env(1))))
          .checkup(parts -> {})
          .expectNoSlowerThan(reference -> reference.args(referenceFlags).env(env(0)));
    }
  }

  private static Regression planted(Zoo kind, double size, String named) {
    return plantedWith("", kind, size, named);
  }

  private static Regression plantedWith(String flags, Zoo kind, double size, String named) {
    return new Regression(named, MODEL, flags, flags, kind, size);
  }

  private static Regression flagged(
      String model, String flags, String referenceFlags, String named) {
    return new Regression(named, model, flags, referenceFlags, null, 0);
  }

  private static List<Regression> regressions() {
    return List.of(
        flagged(MODEL, "--no-cache-prompt", "", "cache hit rate"),
        flagged(MODEL, "--cache-ram 0", "", "switching between chats"),
        flagged("synthetic:mtp", "--ctx-checkpoints 0", "", "cache hit rate"),
        flagged(MODEL + ",width=64", "-fa on", "-fa off", "long answers|at depth"),
        planted(Zoo.UNIFORM, SIZE, "decoding in general"),
        planted(Zoo.BUSY_STALL, SIZE, "decoding in general|ITL"),
        planted(Zoo.SLEEPING_STALL, SIZE, "decoding in general|ITL"),
        // Its size is that of a 32-token answer, and the long answers have about eight times as
        // many.
        planted(Zoo.GROWTH, SIZE / 8, "long answers"),
        planted(Zoo.PREFILL, SIZE, "a long prompt|reading prompts"),
        planted(Zoo.TOKENIZER, SIZE, "a long prompt|reading prompts|follow-up"),
        // The sender misses the decoder's slowest steps, so clients see three quarters of its size.
        planted(Zoo.SLEEPING_SENDING, SIZE / 0.75, "decoding in general"),
        planted(Zoo.BATCH, SIZE, "parallel streams"),
        // Its size is that after ten answers, and the late ones come after about fifty.
        planted(Zoo.WEAR, SIZE / 5, "late in the server's life"),
        planted(Zoo.LEAK, 5, "memory"),
        planted(Zoo.IDLE_CPU, 0.5, "an idle server"),
        planted(Zoo.SLOW_START, 1, "start-up"),
        planted(Zoo.CHAT_ROUTE, SIZE / 0.75, "the chat route|with tools"),
        // It shows in whichever parts its stalls hit, and is no wear.
        planted(Zoo.STALLED_ANSWER, SIZE, "check-up: (?!decoding late).*(decode|TPOT|ITL|latency)"),
        // Each about doubles its part's wait for the first token.
        planted(Zoo.GRAMMAR, 10, "check-up: structured output \\(TTFT"),
        planted(Zoo.RESTORE, 15, "check-up: switching between chats \\(TTFT"));
  }

  /** From public reports, at their sizes, and chosen without sight of the check-up's parts. */
  private static List<Regression> reported() {
    return List.of(
        planted(Zoo.PROBABILITIES, 0.3, "probabilities"),
        plantedWith("--top-k 0", Zoo.NO_TOP_K, SIZE, "decoding in general"),
        planted(Zoo.LEAVERS, 1, "behind clients that left"),
        plantedWith(
            "--lora-scaled " + ModelAddOns.adapter(Setting.FOLDER.toAbsolutePath(), MODEL) + ":0",
            Zoo.ADAPTER,
            0.4,
            "an adapter"),
        plantedWith("--embeddings --pooling mean", Zoo.EMBEDDINGS, 9, "an embedding"),
        plantedWith(
            "--mmproj " + ModelAddOns.projector(Setting.FOLDER.toAbsolutePath(), MODEL),
            Zoo.IMAGES,
            1,
            "an image"));
  }

  @AfterEach
  void printTheTable() {
    System.out.println(Machines.describe().kind() + "\n" + logbook.table());
  }

  @Test
  @Order(1)
  void unchanged() {
    Regression none = flagged(MODEL, "", "", "");
    for (int count = 1; count <= UNCHANGED_RUNS; count++) {
      logbook.reach("check-up, unchanged", count, series -> run(series, none));
    }

    assertThat(logbook.count("check-up, unchanged", Outcome.PASS))
        .isGreaterThanOrEqualTo(UNCHANGED_RUNS - 1);
    assertQuick("check-up, unchanged");
  }

  @Test
  @Order(2)
  void caughtAndNamed() {
    assertCaughtAndNamed(regressions());
  }

  @Test
  @Order(3)
  void reportedFaultsAreCaughtAndNamed() {
    assertCaughtAndNamed(reported());
  }

  private void assertCaughtAndNamed(List<Regression> regressions) {
    for (int round = 1; round <= ROUNDS; round++) {
      for (Regression regression : regressions) {
        logbook.reach("check-up, " + regression.name(), round, series -> run(series, regression));
      }
    }

    String[] series =
        regressions.stream().map(each -> "check-up, " + each.name()).toArray(String[]::new);
    assertThat(
            (double)
                Stream.of(series).mapToLong(name -> logbook.count(name, Outcome.REGRESSION)).sum())
        .isGreaterThanOrEqualTo(0.95 * ROUNDS * series.length);
    assertQuick(series);
  }

  /**
   * What llama-bench's default tests can see at all. Plants are six times their size here, so that
   * noise cannot hide them.
   */
  @Test
  @Order(4)
  void besideLlamaBench() {
    List<String> shown = new ArrayList<>();
    for (Regression regression : regressions()) {
      double loss = llamaBenchLoss(regression);
      System.out.println(
          "llama-bench, %s: %s"
              .formatted(
                  regression.name(),
                  Double.isNaN(loss) ? "no such setting" : Numbers.percent(loss, 0) + " slower"));
      if (loss >= LOSS_SHOWN) {
        shown.add(regression.name());
      }
    }

    System.out.println("llama-bench shows " + shown);
    assertThat(shown).as("the plants reach llama-bench").contains(Zoo.UNIFORM.name());
  }

  /** The larger loss of its two rates, each the best of three runs. NaN if it refuses the flags. */
  private static double llamaBenchLoss(Regression regression) {
    double[] planted = new double[2];
    double[] reference = new double[2];
    LlamaBench bench = new LlamaBench(regression.model(), Setting.ALL_CORES);
    for (int run = 0; run < 3; run++) {
      List<Double> rates = bench.defaultRates(regression.flags(), regression.env(6));
      if (rates.isEmpty()) {
        return Double.NaN;
      }
      List<Double> usual = bench.defaultRates(regression.referenceFlags(), regression.env(0));
      Arrays.setAll(planted, i -> Math.max(planted[i], rates.get(i)));
      Arrays.setAll(reference, i -> Math.max(reference[i], usual.get(i)));
    }
    return 1 - Math.min(planted[0] / reference[0], planted[1] / reference[1]);
  }

  private void assertQuick(String... series) {
    assertThat(logbook.medianSeconds(series)).isLessThanOrEqualTo(90);
    assertThat(Stream.of(series).flatMap(name -> logbook.of(name).stream()))
        .allMatch(trial -> trial.seconds() <= 180);
  }

  private static Trial run(String series, Regression regression) {
    long began = System.nanoTime();
    TestResult result = Runner.run(Setting.define(regression.test()), Progress.SILENT);
    String firstLine =
        result.failure() == null
            ? ""
            : result.failure().getMessage().lines().findFirst().orElse("");
    System.out.println(series + ": " + result.receipt().outcome() + " " + firstLine);
    boolean misnamed =
        result.receipt().outcome() == Outcome.REGRESSION
            && !Pattern.compile(regression.named()).matcher(firstLine).find();
    if (misnamed) {
      System.out.println(result.failure().getMessage());
    }
    Comparison comparison = result.receipt().comparison();
    return new Trial(
        Trial.SCHEMA_VERSION,
        series,
        misnamed ? Outcome.VOID : result.receipt().outcome(),
        null,
        Numbers.secondsSince(began),
        comparison == null ? 0 : comparison.starts());
  }
}
