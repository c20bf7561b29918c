package dev.tokenband.internal.measure.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.SloJudge;
import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.ShareRule;
import dev.tokenband.internal.measure.CapacitySearch;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.SloSamples;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.testing.Slow;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In an M/M/1 queue, the share of requests that end within t is 1 - exp(-(served - rate) t). */
@Slow
class KnownQueueTest {
  private static final double SERVED = 20;
  private static final int WINDOW = 30;
  private static final int TRIALS = Integer.getInteger("slo.trials", 200);

  private static Slo within(double seconds) {
    return Slo.of(Double.NaN, Double.NaN, 1000 * seconds, 0.95);
  }

  private static Verdict verdict(Slo slo, Sample sample) {
    return SloJudge.judge(
        slo,
        Series.of(new Cell(Metric.GOODPUT, 1, 0, 1.0), List.of())
            .with(SloSamples.attainment(slo, List.of(sample))));
  }

  @Test
  void goodputAndTheTailAreWithinTwoPercentOfTheory() {
    Sample sample =
        new SimulatedQueue(SERVED, 1)
            .sample(
                10, 20_000, within(0.15), Metric.GOODPUT, Metric.LATENCY_MS, Metric.REQUEST_RATE);
    double goodput = sample.median(Metric.GOODPUT).orElseThrow();
    double p95 = sample.figures().get(Metric.LATENCY_MS).percentile(95);
    System.out.println("goodput " + goodput + ", p95 " + p95);

    assertThat(goodput).isCloseTo(10 * (1 - Math.exp(-1.5)), withinPercentage(2));
    assertThat(p95).isCloseTo(1000 * Math.log(20) / 10, withinPercentage(2));
    assertThat(sample.median(Metric.REQUEST_RATE).orElseThrow())
        .isCloseTo(10, withinPercentage(0.1));
  }

  @ParameterizedTest
  @CsvSource({
    "0.3, 0.8, 0, 0.01, 0.9, 1",
    "0.3, 0.95, 0, 0.05, 0, 0.01",
    "0.3, 0.999, 0.9, 1, 0, 0",
    "0.7, 0.8, 0, 0.01, 0.5, 1",
    "0.7, 0.95, 0, 0.05, 0, 0.01",
    "0.7, 0.999, 0.5, 1, 0, 0",
    "0.9, 0.8, 0, 0.01, 0, 1",
    "0.9, 0.95, 0, 0.05, 0, 0.01",
    "0.95, 0.95, 0, 0.05, 0, 0.01",
    "0.98, 0.95, 0, 0.05, 0, 0.01",
    "0.99, 0.95, 0, 0.05, 0, 0.01"
  })
  void aVerdictKeepsItsPromiseAlthoughLateRequestsComeInRuns(
      double busy,
      double trueShare,
      double fewestPasses,
      double mostPasses,
      double fewestAlarms,
      double mostAlarms) {
    Slo slo = within(-Math.log(1 - trueShare) / (SERVED * (1 - busy)));
    List<ShareRule.Standing> verdicts =
        IntStream.range(0, TRIALS)
            .mapToObj(seed -> new SimulatedQueue(SERVED, seed).judge(busy * SERVED, WINDOW, slo))
            .toList();
    double passes = (double) Collections.frequency(verdicts, ShareRule.Standing.HELD) / TRIALS;
    double alarms = (double) Collections.frequency(verdicts, ShareRule.Standing.MISSED) / TRIALS;
    System.out.println(
        "busy " + busy + ", share " + trueShare + ": passes " + passes + ", fails " + alarms);

    assertThat(passes).isBetween(fewestPasses, mostPasses);
    assertThat(alarms).isBetween(fewestAlarms, mostAlarms);
  }

  @ParameterizedTest
  @CsvSource({"0.7, 120", "0.9, 600"})
  void aLongerWindowShowsThatABusyServerIsSound(double busy, int window) {
    Slo slo = within(-Math.log(0.001) / ((1 - busy) * SERVED));

    assertThat(
            IntStream.range(0, 20)
                .mapToObj(
                    seed -> new SimulatedQueue(SERVED, seed).judge(busy * SERVED, window, slo)))
        .doesNotContain(ShareRule.Standing.MISSED)
        .filteredOn(ShareRule.Standing.HELD::equals)
        .hasSizeGreaterThan(15);
  }

  @ParameterizedTest
  @ValueSource(doubles = {6, 14})
  void theBracketHoldsTheTrueCapacityNineteenTimesInTwenty(double capacity) {
    Slo slo = within(Math.log(20) / (SERVED - capacity));
    List<CapacitySearch> searches =
        IntStream.range(0, TRIALS / 5)
            .mapToObj(seed -> new SimulatedQueue(SERVED, seed))
            .map(queue -> new CapacitySearch(5, 0.5, rate -> queue.judge(rate, WINDOW, slo)))
            .toList();
    long holding =
        searches.stream()
            .filter(search -> search.held() <= capacity && capacity <= search.missed())
            .count();
    double held = Samples.median(searches.stream().map(CapacitySearch::held).toList());
    double missed = Samples.median(searches.stream().map(CapacitySearch::missed).toList());
    System.out.println(
        "capacity "
            + capacity
            + ": "
            + holding
            + " of "
            + searches.size()
            + ", median "
            + held
            + " to "
            + missed);

    assertThat(20 * holding).isGreaterThanOrEqualTo(19L * searches.size());
    assertThat(missed).isLessThan(2 * capacity);
    assertThat(held).isGreaterThan(capacity / 6);
  }

  @ParameterizedTest
  @ValueSource(doubles = {30, 100, 2000})
  void overloadEndsInBoundedTimeAndSaysSo(double rate) {
    SimulatedQueue queue = new SimulatedQueue(SERVED, 1);
    Sample sample = queue.sample(rate, WINDOW, within(1), Metric.GOODPUT);

    assertThat(sample.doubt()).isNull();
    assertThat(verdict(within(1), sample).firstLine())
        .startsWith("REGRESSION")
        .contains("overloaded");
    assertThat(queue.now() / 1e9).isLessThan(2.5 * WINDOW);
  }

  @Test
  void anOverloadedWindowLeavesNoBacklogToTheNext() {
    SimulatedQueue queue = new SimulatedQueue(SERVED, 1);
    queue.servesWhatWasGivenUp = true;
    queue.sample(80, WINDOW, within(1), Metric.GOODPUT);

    assertThat(verdict(within(1), queue.sample(5, WINDOW, within(1), Metric.GOODPUT)).firstLine())
        .contains("100.0% of 150 requests met");
  }

  @Test
  void aGrowingQueueIsNotGreenUnderAGenerousLimitOrNone() {
    Sample sample = new SimulatedQueue(SERVED, 1).sample(28, WINDOW, within(60), Metric.GOODPUT);

    assertThat(verdict(within(60), sample).firstLine())
        .startsWith("VOID")
        .contains("overloaded", "100.0% of 840");
    assertThat(verdict(Slo.NONE, sample).firstLine())
        .startsWith("REGRESSION arrivals")
        .contains("overloaded");
  }

  @Test
  void failingFastIsAMissAndLengthensTheTail() {
    SimulatedQueue queue = new SimulatedQueue(SERVED, 1);
    queue.failingShare = 0.2;
    Sample sample = queue.sample(5, WINDOW, within(5), Metric.GOODPUT, Metric.LATENCY_MS);

    assertThat(verdict(within(5), sample).firstLine())
        .startsWith("REGRESSION")
        .contains("failed or timed out")
        .doesNotContain("overloaded");
    assertThat(sample.figures().get(Metric.LATENCY_MS).percentile(95))
        .isCloseTo(300_000, withinPercentage(0.1));
  }

  @Test
  void latencyCountsFromTheScheduleAndALateSenderWithholdsIt() {
    SimulatedQueue queue = new SimulatedQueue(1e6, 1);
    queue.senderLateNanos = 300_000_000;
    Sample sample = queue.sample(5, WINDOW, within(1), Metric.LATENCY_MS, Metric.TTFT_MS);

    assertThat(sample.figures().values())
        .allSatisfy(waits -> assertThat(waits.mean()).isBetween(300.0, 301.0));
    assertThat(sample.doubt().text()).startsWith("withheld (SENDER-LATE): we sent 150 of 150");
  }
}
