package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.TestResult;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.testing.Zoo;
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
  private static final int ROUNDS = 3;
  private static final int UNCHANGED_RUNS = 20;

  private final Logbook logbook = new Logbook();

  /** {@code named} is what the first line must hold. */
  private record Regression(String name, String named, Tokenband test) {}

  private static Regression planted(Zoo kind, double size, String named) {
    return new Regression(kind.name(), named, test(MODEL, "", "", kind.env(size), kind.env(0)));
  }

  private static Regression flagged(
      String model, String flags, String referenceFlags, String named) {
    return new Regression(
        flags, named, test(model, flags, referenceFlags, new String[0], new String[0]));
  }

  private static Tokenband test(
      String model, String flags, String referenceFlags, String[] env, String[] referenceEnv) {
    return Tokenband.test("CheckupBenchmark")
        .llamaServer(
            server -> server.release(Binaries.DEFAULT_RELEASE).model(model).args(flags).env(env))
        .checkup(parts -> {})
        .expectNoSlowerThan(reference -> reference.args(referenceFlags).env(referenceEnv));
  }

  private static List<Regression> regressions() {
    return List.of(
        flagged(MODEL, "--no-cache-prompt", "", "cache hit rate"),
        flagged(MODEL, "--cache-ram 0", "", "switching between chats"),
        flagged("synthetic:mtp", "--ctx-checkpoints 0", "", "cache hit rate"),
        flagged(MODEL + ",width=64", "-fa on", "-fa off", "long answers|decoding at depth"),
        planted(Zoo.UNIFORM, SIZE, "all decoding"),
        planted(Zoo.BUSY_STALL, SIZE, "all decoding|ITL"),
        planted(Zoo.SLEEPING_STALL, SIZE, "all decoding|ITL"),
        // Its size is that of a 32-token answer, and the long answers have about eight times as
        // many.
        planted(Zoo.GROWTH, SIZE / 8, "long answers"),
        planted(Zoo.PREFILL, SIZE, "a long prompt"),
        planted(Zoo.TOKENIZER, SIZE, "a long prompt|follow-up TTFT"),
        planted(Zoo.SLEEPING_SENDING, SIZE, "all decoding"),
        planted(Zoo.BATCH, SIZE, "parallel streams"),
        // Its size is that after ten answers, and the late ones come after about fifty.
        planted(Zoo.WEAR, SIZE / 5, "late in the server's life"),
        planted(Zoo.LEAK, 5, "memory"),
        planted(Zoo.IDLE_CPU, 0.5, "an idle server"),
        planted(Zoo.SLOW_START, 1, "start-up"));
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
    List<Regression> regressions = regressions();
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
