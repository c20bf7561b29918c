package dev.tokenband.internal.run.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.Finding;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PairedComparisonTest {
  private final SimulatedMachine machine = new SimulatedMachine();
  private final SimulatedMachine.Server candidate = machine.candidate;
  private final SimulatedMachine.Server reference = machine.reference;
  private List<Integer> contexts = List.of(512);
  private int prefillTokens;
  private List<Metric> metrics = List.of(Metric.DECODE);
  private Question question = Question.noSlower(0.05);
  private int budgetSeconds;
  private ComparisonSetup.Style style = ComparisonSetup.Style.FINEST;

  private ComparisonResult compare() {
    WorkloadPlan workload =
        new WorkloadPlan(contexts, 128, 3, 1, prefillTokens, null, "{}", false, false);
    ComparisonSetup contest =
        new ComparisonSetup(
            candidate::start,
            reference::start,
            "release 8646",
            workload,
            metrics,
            question,
            budgetSeconds,
            style);
    return new PairedComparison(contest, machine, Progress.SILENT).run(cell -> false);
  }

  @AfterEach
  void noServerIsLeftRunning() {
    assertThat(machine.up()).isEmpty();
  }

  private static Verdict only(ComparisonResult result) {
    assertThat(result.verdicts()).hasSize(1);
    return result.verdicts().get(0);
  }

  private static Request last(SimulatedMachine.Server server) {
    return server.asked.get(server.asked.size() - 1);
  }

  private static ServerReport reporting(
      ServerReport r, int evaluated, int output, double decodeMs) {
    return new ServerReport(
        r.model(),
        r.promptTokens(),
        evaluated,
        null,
        output,
        r.prefillMs(),
        decodeMs,
        null,
        null,
        false,
        null);
  }

  @Test
  void aSlowdownIsMeasuredInShortBurstsWhileTheOtherSideIsFrozen() {
    candidate.msPerToken = 5 / 0.9;

    ComparisonResult result = compare();

    assertThat(only(result).message())
        .matches(
            "(?s)REGRESSION decode at 512: [\\d.]+% slower than release 8646 "
                + "\\(99% interval [\\d.]+-[\\d.]+%; 4 starts, \\d+ pairs\\)\n.*model: old.*");
    Comparison.Change change = result.comparison().changes().get(0);
    assertThat(0.1)
        .isBetween(change.low(), change.high())
        .isCloseTo(change.slowdown(), within(0.01));
    assertThat(result.cells().get(0).reference()).isCloseTo(200, withinPercentage(1));
    assertThat(result.comparison().mode()).isEqualTo("interleaved");
    assertThat(List.of(candidate.starts, reference.starts)).containsOnly(4);
    assertThat(machine.requestsBesideARunningRival).isZero();
    assertThat(last(candidate).tokens()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({"4, FASTER", "5, LEVEL", "6, SLOWER"})
  void aChallengerWinsTiesOrLoses(double msPerToken, Finding expected) {
    question = Question.whichIsFaster(0.05);
    candidate.msPerToken = msPerToken;

    assertThat(compare().cells().get(0).standing().finding()).isEqualTo(expected);
  }

  @Test
  void noisierBurstsGetMorePairsAStart() {
    Comparison calm = compare().comparison();
    candidate.burstNoise = reference.burstNoise = 0.2;
    Comparison noisy = compare().comparison();

    assertThat(noisy.pairs() / noisy.starts()).isGreaterThan(2 * calm.pairs() / calm.starts());
  }

  @Test
  void eachLongContextIsFilledOnce() {
    contexts = List.of(4096, 32768);

    assertThat(compare().verdicts()).hasSize(2).allMatch(Verdict::passed);
    assertThat(candidate.tokensPrefilled).isCloseTo(4096 + 32768, within(100L));
  }

  @Test
  void aSlowPrefillShowsInPrefillAndTtftButNotInDecode() {
    metrics = List.of(Metric.DECODE, Metric.PREFILL, Metric.TTFT_MS);
    candidate.prefillMsPerToken *= 2;

    List<Comparison.Change> changes = compare().comparison().changes();

    assertThat(changes)
        .extracting(Comparison.Change::outcome)
        .containsExactly(Outcome.PASS, Outcome.REGRESSION, Outcome.REGRESSION);
    assertThat(changes.get(1).slowdown()).isCloseTo(0.5, within(0.02));
    assertThat(changes.get(2).slowdown()).isCloseTo(1, within(0.06));
  }

  @Test
  void prefillTokensGivePrefillOneCellOfItsOwn() {
    contexts = List.of(128, 256);
    prefillTokens = 1000;
    metrics = List.of(Metric.PREFILL, Metric.TTFT_MS);

    assertThat(compare().verdicts())
        .extracting(Verdict::subject)
        .containsExactlyInAnyOrder("prefill at 1000", "TTFT at 128", "TTFT at 256");
    assertThat(candidate.asked).noneMatch(Request::cached).doesNotHaveDuplicates();
  }

  @Test
  void noiseThatOutlastsTheBudgetIsVoidWithAnIntervalAndAForecast() {
    candidate.startNoise = 0.3;
    budgetSeconds = 8;

    ComparisonResult result = compare();

    assertThat(only(result).message())
        .matches(
            "(?s)VOID decode at 512: undecided after [89] s: .*99% interval .* would take about .*budgetSeconds.*");
  }

  @Test
  void aBudgetTooShortForFourStartsGivesNoInterval() {
    budgetSeconds = 1;

    ComparisonResult result = compare();

    assertThat(only(result).message()).startsWith("VOID").contains("from 1 of at least 4 starts");
    assertThat(result.comparison().changes()).isEmpty();
  }

  @Test
  void theDefaultBudgetGrowsWithASlowModel() {
    candidate.msPerToken = reference.msPerToken = 30_000;

    assertThat(only(compare()).passed()).isTrue();
  }

  @Test
  void aGpuGetsBurstsLongEnoughToSettle() {
    reference.gpuMib = 1000;

    compare();

    assertThat(last(candidate).tokens()).isBetween(48, 56).isEqualTo(last(reference).tokens());
  }

  @Test
  void soDoesAServerThatCannotBeFrozen() {
    reference.freezable = false;

    compare();

    assertThat(last(candidate).tokens()).isBetween(48, 56);
  }

  @Test
  void aDraftModelGetsWholeRunsOnAnotherTextAtEachStart() {
    candidate.draftType = "draft-mtp";

    int starts = compare().comparison().starts();

    assertThat(last(reference))
        .isEqualTo(last(candidate))
        .extracting(Request::tokens)
        .isEqualTo(128);
    assertThat(candidate.asked.stream().map(Request::prompt).distinct()).hasSize(starts);
  }

  @Test
  void ngramDraftingNeverSeesATimedTextTwice() {
    candidate.draftType = "ngram-mod";

    int pairs = compare().comparison().pairs();

    assertThat(last(reference)).isEqualTo(last(candidate));
    assertThat(candidate.asked.stream().map(Request::prompt).distinct()).hasSizeGreaterThan(pairs);
  }

  @Test
  void attachedServersWithoutTimingsAreComparedByOurClockInWholeRuns() {
    candidate.attached = reference.attached = true;
    candidate.reportsTimes = false;
    candidate.msPerToken = 10;

    ComparisonResult result = compare();

    assertThat(result.comparison().changes().get(0).slowdown()).isCloseTo(0.5, within(0.02));
    assertThat(last(candidate).tokens()).isEqualTo(128);
    assertThat(result.warnings()).singleElement().asString().contains("never restarted");
  }

  @Test
  void aServerWithoutACacheIsComparedOnFreshPrompts() {
    reference.caches = false;

    ComparisonResult result = compare();

    assertThat(only(result).passed()).isTrue();
    assertThat(last(candidate).cached()).isFalse();
    assertThat(result.warnings()).singleElement().asString().contains("should have been cached");
  }

  static Stream<Named<Consumer<SimulatedMachine>>> crowds() {
    return Stream.of(
        Named.of("private memory", m -> m.candidate.privateMib = m.reference.privateMib = 40_000),
        Named.of("mapped weights", m -> m.candidate.modelMib = m.reference.modelMib = 40_000),
        Named.of("GPU memory", m -> m.candidate.gpuMib = m.reference.gpuMib = 13_000),
        Named.of("a failed start", m -> m.candidate.failsWhenCrowded = true),
        Named.of(
            "--fit making room",
            m -> {
              m.reference.gpuMib = 1000;
              m.reference.shrinksWhenCrowded = true;
            }));
  }

  @ParameterizedTest
  @MethodSource("crowds")
  void serversThatDoNotFitTogetherAlternateAndSaySo(Consumer<SimulatedMachine> crowd) {
    crowd.accept(machine);
    candidate.msPerToken = 10;

    ComparisonResult result = compare();

    assertThat(only(result).message())
        .startsWith("REGRESSION")
        .contains("; 4 alternating starts, 12 pairs)");
    assertThat(result.comparison().mode()).isEqualTo("alternating starts");
    assertThat(result.warnings()).singleElement().asString().startsWith("Whole starts alternate");
    assertThat(last(candidate).tokens()).isEqualTo(128);
  }

  @Test
  void serversOnOnePortAreNeverUpTogether() {
    style = ComparisonSetup.Style.ONE_AT_A_TIME;

    assertThat(only(compare()).passed()).isTrue();
    assertThat(machine.mostUp).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theFirstDifferingTokenIsFoundFromIdsOrFromText(boolean sendsIds) {
    candidate.otherOutputFrom = 17;
    candidate.sendsIds = sendsIds;

    ComparisonResult result = compare();

    assertThat(result.comparison().firstDifferentToken()).isEqualTo(17);
    assertThat(only(result).warning()).endsWith("at token 17.");
  }

  @Test
  void oneBurstWithAWrongCountVoidsTheComparison() {
    reference.fault = (n, r) -> n == 30 ? reporting(r, 1, 2, r.decodeMs()) : r;

    assertThat(only(compare()).message())
        .startsWith("VOID decode at 512: a burst on the reference was withheld (COUNT-UNVERIFIED)");
  }

  @Test
  void soDoesOneWhosePrefixFellOutOfTheCache() {
    candidate.fault = (n, r) -> n == 30 ? reporting(r, 512, r.outputTokens(), r.decodeMs()) : r;

    assertThat(only(compare()).message()).startsWith("VOID").contains("should have been cached");
  }

  @Test
  void aBurstWhoseClocksDisagreeIsRepeated() {
    candidate.fault =
        (n, r) -> n % 7 == 0 ? reporting(r, r.evaluatedTokens(), r.outputTokens(), 9999) : r;

    ComparisonResult result = compare();

    assertThat(only(result).passed()).isTrue();
    assertThat(result.cells().get(0).logRatios().stream().flatMap(List::stream))
        .allMatch(ratio -> ratio < 0.2);
  }

  @Test
  void aServerThatHalvesItsTimingsCannotHideBehindShortBursts() {
    candidate.msPerToken = 10;
    candidate.fault =
        (n, r) -> reporting(r, r.evaluatedTokens(), r.outputTokens(), r.decodeMs() / 2);

    assertThat(only(compare()).message()).startsWith("VOID").contains("CLOCK-UNVERIFIED");
  }

  @Test
  void norCanOneThatAddsAFewMillisecondsToEachBurst() {
    reference.fault =
        (n, r) -> reporting(r, r.evaluatedTokens(), r.outputTokens(), r.decodeMs() + 10);

    assertThat(only(compare()).message()).startsWith("VOID").contains("CLOCK-UNVERIFIED");
  }

  @Test
  void aCrashIsExplainedAndStopsBothServers() {
    reference.fault =
        (n, r) -> {
          throw new TokenbandException("connection reset");
        };

    assertThatThrownBy(this::compare).hasMessage("old crashed");
  }
}
