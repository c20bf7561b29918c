package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.run.compare.PairRow;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.testing.Zoo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * The error rates, the accuracy and the time to a verdict of {@code @ExpectNoSlowerThan} on the
 * real server, with slowdowns from the zoo. A VOID counts as a false alarm or as a miss.
 *
 * <p>Each method is a part that can run alone. Finished trials are kept in
 * target/benchmarks/comparison, and a second run of the same code goes on from them. {@code
 * -Dbenchmark.minutes=N} begins no trial after N minutes, and {@code -Dbenchmark.trials=N} ends
 * each part, unjudged, after N trials.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ComparisonBenchmark {
  private static final String MODEL = Setting.model(18);
  private static final double DETECT = 0.05;
  private static final double PLANTED = 0.055;
  private static final int PLANTED_TRIALS = 10;
  private static final double MOST_MEDIAN_SECONDS = 15;

  private final Logbook logbook = new Logbook();

  @AfterEach
  void printTheTable() {
    System.out.println(Machines.describe().kind() + "\n" + logbook.table());
  }

  @Test
  @Order(1)
  void oneThread() {
    assertThat(falseAlarms("one-thread", unchanged(Setting.ONE_THREAD), 60)).isLessThanOrEqualTo(2);
    assertThat(logbook.medianSeconds("one-thread")).isLessThanOrEqualTo(MOST_MEDIAN_SECONDS);
  }

  @Test
  @Order(2)
  void uniform() {
    assertCaught(new Plant("uniform", Zoo.UNIFORM, PLANTED, 1));
  }

  @Test
  @Order(3)
  void stall() {
    assertCaught(new Plant("stall", Zoo.BUSY_STALL, PLANTED, 1));
  }

  @Test
  @Order(4)
  void growth() {
    assertCaught(new Plant("growth", Zoo.GROWTH, PLANTED, 1));
  }

  @Test
  @Order(5)
  void batch() {
    assertCaught(new Plant("batch", Zoo.BATCH, PLANTED, 3));
  }

  @Test
  @Order(6)
  void sleepingStall() {
    Plant plant = new Plant("sleeping stall", Zoo.SLEEPING_STALL, 0.1, 1);
    compare(plant, DETECT, 0);
    assertThat(logbook.count(plant.name(), Outcome.PASS)).as("passes").isZero();
  }

  @Test
  @Order(7)
  void burstyNeighbour() {
    try (BurstyNeighbour neighbour = new BurstyNeighbour(Setting.ONE_THREAD.cpus())) {
      assertThat(falseAlarms("neighbour", unchanged(Setting.ONE_THREAD), 20))
          .isLessThanOrEqualTo(1);
    }
  }

  @Test
  @Order(8)
  void allCores() {
    assertThat(falseAlarms("all-cores", unchanged(Setting.ALL_CORES), 20)).isLessThanOrEqualTo(1);
  }

  /** The two take turns, on the same core. */
  @Test
  @Order(9)
  void spreadBesideLlamaBench() {
    Tokenband test = unchanged(Setting.ONE_THREAD);
    LlamaBench llamaBench = new LlamaBench(MODEL, Setting.ONE_THREAD);
    for (int count = 1; count <= 20; count++) {
      logbook.reach("spread, Tokenband", count, series -> Trial.ofTest(series, test));
      double seconds = logbook.of("spread, Tokenband").get(count - 1).seconds();
      logbook.reach(
          "spread, llama-bench", count, series -> llamaBench.againstItself(series, seconds));
    }
    double ratio = logbook.spread("spread, Tokenband") / logbook.spread("spread, llama-bench");
    System.out.println(
        "Our spread is " + Numbers.fixed(ratio, 3) + " of llama-bench's at equal time.");
    assertThat(ratio).isLessThanOrEqualTo(0.1);
  }

  /** The rate has no target. The promise holds all the same: at most 5 in 100 may pass. */
  @Test
  @Order(10)
  void onePercentInAMinute() {
    Plant plant = new Plant("one percent", Zoo.UNIFORM, 0.01, 1);
    // A start that has begun is finished, so the budget leaves time for one.
    compare(plant, 0.01, 55);
    long caught =
        logbook.of(plant.name()).stream()
            .filter(trial -> trial.outcome() == Outcome.REGRESSION && trial.seconds() <= 60)
            .count();
    System.out.println("Caught within a minute: " + caught + " of " + PLANTED_TRIALS + ".");
    assertThat(logbook.count(plant.name(), Outcome.PASS)).as("passes").isLessThanOrEqualTo(1);
  }

  /** The pace is judged loosely, so that the guard on TTFT has the last word. */
  @Test
  @Order(11)
  void queueGuardUnderStreams() {
    Tokenband test = guarded().concurrency(streams -> streams.value(3));
    assertThat(falseAlarms("guard-streams", test, 20)).isLessThanOrEqualTo(1);
  }

  @Test
  @Order(12)
  void queueGuardUnderArrivals() {
    Tokenband test = guarded().arrivals(arrivals -> arrivals.value(10).windowSeconds(1));
    assertThat(falseAlarms("guard-arrivals", test, 20)).isLessThanOrEqualTo(1);
  }

  private static Tokenband guarded() {
    return Setting.ONE_THREAD
        .test(Setting.model(4), Plant.TOKENS)
        .expectNoSlowerThan(c -> c.args("-t 1").metrics(Metric.TPOT_MS).detect(0.3));
  }

  private long falseAlarms(String part, Tokenband test, int trials) {
    for (int count = 1; count <= trials; count++) {
      logbook.reach(part, count, series -> recorded(Trial.ofTest(series, test)));
    }
    return trials - logbook.count(part, Outcome.PASS);
  }

  private static Tokenband unchanged(Setting setting) {
    return setting
        .test(MODEL, Plant.TOKENS)
        .expectNoSlowerThan(c -> c.args("-t " + setting.threads()).detect(DETECT));
  }

  /** Keeps the noise of an unchanged server, in the form that fixtures/noise holds. */
  private static Trial recorded(Trial trial) {
    try {
      String pairs = Files.readString(Setting.FOLDER.resolve("trial").resolve(PairRow.FILE_NAME));
      Disk.append(
          Setting.FOLDER.resolve(trial.series() + ".jsonl"),
          pairs.replaceAll("(?m)^.*\"TTFT_MS\".*\n", ""));
      return trial;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void assertCaught(Plant plant) {
    double trueSize = compare(plant, DETECT, 0);
    String series = plant.name();
    SoftAssertions all = new SoftAssertions();

    all.assertThat(logbook.count(series, Outcome.REGRESSION))
        .as("catches")
        .isGreaterThanOrEqualTo(9);
    all.assertThat(logbook.mean(series) - trueSize)
        .as("error of the mean reading")
        .isBetween(-0.015, 0.015);
    if (plant.streams() == 1) {
      all.assertThat(logbook.medianSeconds(series))
          .as("median seconds")
          .isLessThanOrEqualTo(MOST_MEDIAN_SECONDS);
    }
    all.assertAll();
  }

  /** Sizes the plant, and compares it with a server that has none. Returns its true size. */
  private double compare(Plant plant, double detect, int budgetSeconds) {
    String pilot = plant.name() + ", pilot";
    String truth = plant.name() + ", true size";
    logbook.reach(pilot, 1, series -> plant.measureAlone(series, MODEL, plant.aim()));
    double size = plant.sizeAfterPilot(logbook.mean(pilot));
    logbook.reach(truth, 1, series -> plant.measureAlone(series, MODEL, size));
    assertThat(logbook.mean(truth))
        .as(
            "The true size. If load skewed it, delete the \"%s\" lines of trials.jsonl",
            plant.name())
        .isBetween(plant.aim() * 10 / 11, plant.aim() * 12 / 11);
    // The reference loads the library too, so that the plant is all that differs.
    Tokenband test =
        plant
            .test(MODEL, plant.kind().env(size))
            .expectNoSlowerThan(
                c ->
                    c.env(plant.kind().env(0))
                        .metrics(plant.metric())
                        .detect(detect)
                        .budgetSeconds(budgetSeconds));
    for (int count = 1; count <= PLANTED_TRIALS; count++) {
      logbook.reach(plant.name(), count, series -> Trial.ofTest(series, test));
    }
    return logbook.mean(truth);
  }
}
