package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.run.compare.PairRow;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * The error rates and the time to a verdict of {@code @ExpectNoSlowerThan} on the real server. A
 * VOID counts as a false alarm or as a miss.
 *
 * <p>Each method is a part that can run alone. Finished trials are kept in
 * target/benchmarks/comparison, and a second run goes on from them; delete that folder to start
 * afresh. {@code -Dbenchmark.minutes=N} begins no trial after N minutes. The planted slowdown is
 * one more layer; {@code -Dbenchmark.layers=N} resizes it where it is not 5-6%.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ComparisonBenchmark {
  private static final int LAYERS = Integer.getInteger("benchmark.layers", 18);
  private static final String USUAL = Setting.model(LAYERS);
  private static final String SLOWER = Setting.model(LAYERS + 1);
  private static final int TOKENS = 32;

  private final Logbook logbook = new Logbook();

  @AfterEach
  void printTheTable() {
    System.out.println(Machines.describe().kind() + "\n" + logbook.table());
  }

  @Test
  @Order(2)
  void oneThread() {
    compare("one-thread", Setting.ONE_THREAD, 150, 60);
    assertErrors("one-thread", 4, 54);
    assertThat(logbook.medianSeconds("one-thread, unchanged")).isLessThanOrEqualTo(10);
    assertThat(logbook.medianSeconds("one-thread, slower")).isLessThanOrEqualTo(10);
  }

  @Test
  @Order(3)
  void burstyNeighbour() {
    try (BurstyNeighbour neighbour = new BurstyNeighbour(Setting.ONE_THREAD.cpus())) {
      compare("neighbour", Setting.ONE_THREAD, 20, 20);
    }
    assertErrors("neighbour", 1, 17);
  }

  @Test
  @Order(4)
  void allCores() {
    compare("all-cores", Setting.ALL_CORES, 20, 20);
    assertErrors("all-cores", 1, 17);
  }

  /** The goal is a tenth of llama-bench's spread. The two take turns, on the same core. */
  @Test
  @Order(5)
  void spreadBesideLlamaBench() {
    Tokenband plan = test(Setting.ONE_THREAD, USUAL, USUAL, TOKENS, 0.05, 0);
    LlamaBench llamaBench = new LlamaBench(USUAL, Setting.ONE_THREAD);
    for (int count = 1; count <= 20; count++) {
      logbook.reach("spread, Tokenband", count, series -> Trial.ofTest(series, plan));
      double seconds = logbook.of("spread, Tokenband").get(count - 1).seconds();
      logbook.reach(
          "spread, llama-bench", count, series -> llamaBench.againstItself(series, seconds));
    }
    double ratio = logbook.spread("spread, Tokenband") / logbook.spread("spread, llama-bench");
    System.out.println(
        "Our spread is " + Numbers.fixed(ratio, 2) + " of llama-bench's at equal time.");
    assertThat(ratio).isLessThan(1);
  }

  /** The 86th layer adds 1.2% to the layers' time, and a little less to a token's. */
  @Test
  @Order(6)
  void onePercentInAMinute() {
    Tokenband plan =
        test(Setting.ONE_THREAD, Setting.model(86), Setting.model(85), TOKENS, 0.01, 60);
    for (int count = 1; count <= 5; count++) {
      logbook.reach("one percent, slower", count, series -> Trial.ofTest(series, plan));
    }
    assertThat(logbook.count("one percent, slower", Outcome.PASS)).isLessThanOrEqualTo(1);
  }

  /** The two kinds of trial are spread evenly, so that a partial run has both. */
  private void compare(String part, Setting setting, int unchanged, int slower) {
    Tokenband same = test(setting, USUAL, USUAL, TOKENS, 0.05, 0);
    Tokenband planted = test(setting, SLOWER, USUAL, TOKENS, 0.05, 0);
    for (int count = 1; count <= unchanged; count++) {
      logbook.reach(
          part + ", unchanged", count, series -> recorded(part, Trial.ofTest(series, same)));
      logbook.reach(
          part + ", slower", count * slower / unchanged, series -> Trial.ofTest(series, planted));
    }
  }

  /** Keeps the noise of an unchanged server, in the form that fixtures/noise holds. */
  private static Trial recorded(String part, Trial trial) {
    try {
      String pairs = Files.readString(Setting.FOLDER.resolve("trial").resolve(PairRow.FILE_NAME));
      Disk.append(Setting.FOLDER.resolve(part + ".jsonl"), pairs);
      return trial;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void assertErrors(String part, long mostFalseAlarms, long leastCatches) {
    String unchanged = part + ", unchanged";
    assertThat(logbook.of(unchanged).size() - logbook.count(unchanged, Outcome.PASS))
        .as("false alarms")
        .isLessThanOrEqualTo(mostFalseAlarms);
    assertThat(logbook.count(part + ", slower", Outcome.REGRESSION))
        .as("catches")
        .isGreaterThanOrEqualTo(leastCatches);
  }

  private static Tokenband test(
      Setting setting,
      String model,
      String reference,
      int tokens,
      double detect,
      int budgetSeconds) {
    return setting
        .test(model, tokens)
        .expectNoSlowerThan(c -> c.model(reference).detect(detect).budgetSeconds(budgetSeconds));
  }
}
