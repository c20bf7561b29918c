package dev.tokenband.internal.run.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.Finding;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PairedComparisonTest {
  private final SimulatedMachine machine = new SimulatedMachine();
  private final SimulatedMachine.Server candidate = machine.candidate;
  private final SimulatedMachine.Server reference = machine.reference;
  private List<Integer> contexts = List.of(512);
  private int prefillTokens;
  private List<Metric> metrics = List.of(Metric.DECODE);
  private Question question = Question.noSlower(0.05);
  private int budgetSeconds;
  private boolean sameAddress;
  private boolean guarded;
  private StartRecord record;

  @TempDir Path folder;

  private ComparisonResult compare() {
    WorkloadPlan workload =
        new WorkloadPlan(contexts, 128, 3, 1, prefillTokens, null, "{}", false, false);
    Map<Metric, Question> questions = new LinkedHashMap<>();
    metrics.forEach(metric -> questions.put(metric, question));
    if (guarded) {
      questions.put(Metric.TTFT_MS, Question.NO_LONG_WAIT);
    }
    List<Experiment> experiments =
        ComparisonCheck.experiments(
            Traffic.ofFiller(workload, List.of(new OneAtATime()), List.of()), questions);
    ComparisonSetup contest =
        new ComparisonSetup(
            candidate::start,
            reference::start,
            "release 8646",
            experiments,
            ComparisonSetup.perCell(experiments, questions),
            budgetSeconds,
            0,
            candidate.attached ? EnumSet.allOf(Side.class) : Set.of(),
            sameAddress,
            true,
            Path.of("unused"));
    return new PairedComparison(
            contest,
            record == null ? new StartRecord(List.of()) : record,
            new MemoryBudget(machine),
            0,
            Progress.SILENT)
        .run(cell -> false);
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
  void aSlowdownIsMeasuredOnWholeRequestsWhileTheOtherSideIsFrozen() {
    candidate.msPerToken = 5 / 0.9;

    ComparisonResult result = compare();

    assertThat(only(result).message())
        .matches(
            "(?s)REGRESSION decode at 512: [\\d.]+ against [\\d.]+ tok/s, [\\d.]+% slower than release 8646 "
                + "\\(99% interval .*; \\d starts, \\d+ pairs\\)\n.*model: old.*");
    Comparison.Change change = result.comparison().changes().get(0);
    assertThat(0.1)
        .isBetween(change.low(), change.high())
        .isCloseTo(change.slowdown(), within(0.02));
    assertThat(result.cells().get(0).reference()).isCloseTo(200, withinPercentage(2));
    assertThat(result.comparison().mode()).isEqualTo("interleaved");
    assertThat(List.of(candidate.starts, reference.starts))
        .containsOnly(result.comparison().starts());
    assertThat(machine.requestsBesideARunningRival).isZero();
    assertThat(last(candidate).tokens()).isEqualTo(128);
  }

  @ParameterizedTest
  @CsvSource({"4, FASTER", "5, LEVEL", "6, SLOWER"})
  void aChallengerWinsTiesOrLoses(double msPerToken, Finding expected) {
    question = Question.whichIsFaster(0.05);
    candidate.msPerToken = msPerToken;

    assertThat(compare().cells().get(0).standing().finding()).isEqualTo(expected);
  }

  @Test
  void noisierRequestsGetMorePairsAStart() {
    candidate.msPerToken = reference.msPerToken = 0.2;
    Comparison calm = compare().comparison();
    candidate.requestNoise = reference.requestNoise = 0.2;
    Comparison noisy = compare().comparison();

    assertThat(noisy.pairs() / noisy.starts()).isGreaterThan(2 * calm.pairs() / calm.starts());
  }

  @Test
  void dearAndQuietRequestsAreSentOftenEnoughToMeetAStallAndNoMore() {
    candidate.msPerToken = reference.msPerToken = 100;
    candidate.requestNoise = reference.requestNoise = 0.005;

    assertThat(compare().comparison().pairs()).isBetween(34, 36);
  }

  private void loadSlowly() {
    for (SimulatedMachine.Server server : List.of(candidate, reference)) {
      server.loadSeconds = 20;
      server.msPerToken = 25;
      server.requestNoise = 0.002;
      server.failsWhenCrowded = true;
    }
    contexts = List.of(4096);
    guarded = true;
  }

  @Test
  void aServerThatLoadsSlowlyPassesAfterSixLoads() {
    loadSlowly();

    ComparisonResult result = compare();

    assertThat(result.verdicts())
        .hasSize(2)
        .allMatch(Verdict::passed)
        .anyMatch(
            verdict ->
                verdict
                    .message()
                    .endsWith(
                        "limit 5%; 3 alternating starts, 34 requests; rules out slowness in 64% of starts or more)"));
    assertThat(result.comparison().loads()).isEqualTo(6);
    assertThat(machine.order).containsExactly("new", "old", "old", "new", "new", "old");
    assertThat(result.warnings()).isEmpty();
  }

  @Test
  void onANoisyMachineItIsWorthOneLoadToTryWhetherBothFit() {
    loadSlowly();
    candidate.requestNoise = reference.requestNoise = 0.05;

    Comparison apart = compare().comparison();
    candidate.failsWhenCrowded = reference.failsWhenCrowded = false;

    assertThat(apart.loads()).isEqualTo(2 * apart.starts() + 1);
    assertThat(compare().comparison().mode()).isEqualTo(Comparison.INTERLEAVED);
  }

  @Test
  void aLongerWaitForTheFirstTokenFailsTheGuard() {
    guarded = true;
    candidate.prefillMsPerToken *= 2;

    assertThat(Misses.message(compare().verdicts())).startsWith("REGRESSION TTFT at 512");

    candidate.msPerToken *= 1.5;

    assertThat(Misses.message(compare().verdicts()))
        .startsWith("REGRESSION decode at 512")
        .contains("Also slower, TTFT at 512");
  }

  @Test
  void aBudgetThatCannotBeEnoughEndsAfterOneRoundAndRunsAddUp() {
    loadSlowly();
    budgetSeconds = 130;
    record =
        new StartRecord(new StartJournal<>(folder.resolve("starts"), "a", MeasuredStart.class));

    ComparisonResult first = compare();

    assertThat(first.outOfTime()).isTrue();
    assertThat(first.comparison().seconds()).isLessThan(budgetSeconds);
    assertThat(Misses.message(first.verdicts()))
        .startsWith("VOID")
        .contains("2 more rounds of starts");

    record =
        new StartRecord(new StartJournal<>(folder.resolve("starts"), "a", MeasuredStart.class));
    ComparisonResult second = compare();

    assertThat(second.verdicts()).allMatch(Verdict::passed);
    assertThat(second.comparison().resumedStarts()).isEqualTo(2);
    assertThat(candidate.starts + reference.starts).isEqualTo(6);
  }

  @ParameterizedTest
  @CsvSource({"a, '', 4", "b, '', 0", "a, cut, 3", "a, edited, 0", "a, draft-mtp, 0"})
  void startsBeforeACrashCountOnlyWhileNothingHasChanged(
      String identity, String change, int resumed) throws IOException {
    loadSlowly();
    Path file = folder.resolve("starts");
    record = new StartRecord(new StartJournal<>(file, "a", MeasuredStart.class));
    candidate.fault =
        (number, report) -> {
          Require.that(candidate.starts < 3, "connection reset");
          return report;
        };
    assertThatThrownBy(this::compare).hasMessage("new crashed");

    String text = Files.readString(file);
    switch (change) {
      case "cut" -> Files.writeString(file, text.substring(0, text.length() - 40));
      case "edited" ->
          Files.writeString(file, text.replaceFirst("\"requests\":\\d+", "\"requests\":99"));
      case "draft-mtp" -> candidate.draftType = change;
      default -> {}
    }
    candidate.fault = (number, report) -> report;
    record = new StartRecord(new StartJournal<>(file, identity, MeasuredStart.class));
    Comparison comparison = compare().comparison();

    assertThat(comparison.resumedStarts()).isEqualTo(resumed);
    assertThat(comparison.loads()).isEqualTo(2 * comparison.starts() - resumed);
  }

  @Test
  void theSidesTakeTurnsAtWarmingUpLast() {
    compare();

    assertThat(machine.requests.stream().filter(request -> request.endsWith(" 8")))
        .startsWith("new 8", "old 8", "old 8", "new 8", "new 8", "old 8", "old 8", "new 8");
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
        .extracting(change -> change.outcome() == Outcome.REGRESSION)
        .containsExactly(false, true, true);
    assertThat(changes.get(0).slowdown()).isCloseTo(0, within(0.03));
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
    budgetSeconds = 60;

    ComparisonResult result = compare();

    assertThat(only(result).message())
        .matches(
            "(?s)VOID decode at 512: undecided after \\d+ s: .*99% interval .*Deciding would take \\d+ more rounds .*budgetSeconds.*");
  }

  @Test
  void aBudgetTooShortForFourStartsGivesNoInterval() {
    budgetSeconds = 1;

    ComparisonResult result = compare();

    assertThat(only(result).message()).startsWith("VOID").contains("from only 1 round of starts");
    assertThat(result.comparison().changes()).isEmpty();
  }

  @Test
  void theDefaultBudgetGrowsWithASlowModel() {
    candidate.msPerToken = reference.msPerToken = 30_000;

    assertThat(only(compare()).passed()).isTrue();
  }

  @Test
  void aBudgetTooShortToRuleOutSlowStartsNeverPasses() {
    candidate.requestNoise = reference.requestNoise = 0.001;
    budgetSeconds = 22;

    assertThat(only(compare()).outcome()).isEqualTo(Outcome.VOID);
  }

  @Test
  void aStallInOneRequestOfFiveIsARegression() {
    candidate.stall = number -> number % 5 == 0 ? 2 : 1;

    assertThat(only(compare()).outcome()).isEqualTo(Outcome.REGRESSION);
  }

  @Test
  void aMetricWithoutValuesIsVoid() {
    metrics = List.of(Metric.ITL_MS);

    assertThat(only(compare()).message()).startsWith("VOID ITL at 512: not measured");
  }

  @Test
  void aDraftModelGetsAnotherTextAtEachStart() {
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
  void attachedServersWithoutTimingsAreComparedByOurClock() {
    candidate.attached = reference.attached = true;
    candidate.reportsTimes = false;
    candidate.msPerToken = 10;

    ComparisonResult result = compare();

    assertThat(result.comparison().changes().get(0).slowdown()).isCloseTo(0.5, within(0.02));
    assertThat(last(candidate).tokens()).isEqualTo(128);
    assertThat(result.warnings()).singleElement().asString().contains("never restarted");
  }

  @Test
  void aServerWithoutACacheIsStillComparedOnItsDecoding() {
    reference.caches = false;

    ComparisonResult result = compare();

    assertThat(only(result).passed()).isTrue();
    assertThat(reference.tokensPrefilled).isGreaterThan(511L * result.comparison().pairs());
  }

  static Stream<Named<Consumer<SimulatedMachine>>> crowds() {
    return Stream.of(
        Named.of("private memory", m -> m.candidate.privateMib = m.reference.privateMib = 40_000),
        Named.of("mapped weights", m -> m.candidate.modelMib = m.reference.modelMib = 40_000),
        Named.of("GPU memory", m -> m.candidate.gpuMib = m.reference.gpuMib = 13_000),
        Named.of(
            "one full card of four",
            m -> {
              m.candidate.gpuMib = m.reference.gpuMib = 13_000;
              m.otherCards = Collections.nCopies(3, new Machines.GpuMemory(0, 24_000));
            }),
        Named.of(
            "a large model that spills after a small one",
            m -> {
              m.candidate.gpuMib = 9_000;
              m.reference.gpuMib = 18_000;
            }),
        Named.of(
            "the same, in the other order",
            m -> {
              m.candidate.gpuMib = 18_000;
              m.reference.gpuMib = 9_000;
            }),
        Named.of(
            "a cache that takes what is free",
            m -> m.candidate.cacheTakesWhatIsFree = m.reference.cacheTakesWhatIsFree = true),
        Named.of(
            "prompt caches that grow",
            m -> m.candidate.growthMibPerRequest = m.reference.growthMibPerRequest = 10_000),
        Named.of(
            "a GPU's share of RAM",
            m -> {
              m.gpuTotalMib = 1_000_000;
              m.candidate.gpuMib = m.reference.gpuMib = 25_000;
              m.candidate.sharesRam = m.reference.sharesRam = true;
            }),
        Named.of(
            "containers out of sight",
            m -> {
              m.candidate.metered = m.reference.metered = false;
              m.candidate.failsWhenCrowded = m.reference.failsWhenCrowded = true;
            }),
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
  void somebodyElsesFullCardDoesNotSeparateThem() {
    candidate.gpuMib = reference.gpuMib = 5_000;
    machine.otherCards = List.of(new Machines.GpuMemory(23_900, 24_000));

    assertThat(compare().comparison().mode()).isEqualTo(Comparison.INTERLEAVED);
  }

  @Test
  void serversOnOnePortAreNeverUpTogether() {
    sameAddress = true;

    assertThat(only(compare()).passed()).isTrue();
    assertThat(machine.mostUp).isEqualTo(1);
  }

  @Test
  void oneSampleWithAWrongCountVoidsTheComparison() {
    reference.fault = (n, r) -> n == 11 || n == 12 ? reporting(r, 1, 2, r.decodeMs()) : r;

    assertThat(only(compare()).message())
        .startsWith(
            "VOID decode at 512: a sample on the reference was withheld (COUNT-UNVERIFIED)");
  }

  @Test
  void aPromptThatFallsOutOfTheCacheIsReplacedByFreshOnes() {
    candidate.fault =
        (n, r) ->
            n > 10 && r.evaluatedTokens() == 1
                ? reporting(r, 400, r.outputTokens(), r.decodeMs())
                : r;
    ComparisonResult result = compare();

    assertThat(only(result).passed()).isTrue();
    assertThat(last(reference).cached()).isFalse();
    assertThat(result.warnings()).singleElement().asString().contains("should have been cached");
  }

  @Test
  void aSampleWhoseClocksDisagreeIsRepeated() {
    candidate.fault =
        (n, r) -> n % 7 == 0 ? reporting(r, r.evaluatedTokens(), r.outputTokens(), 9999) : r;

    ComparisonResult result = compare();

    assertThat(only(result).passed()).isTrue();
    assertThat(result.cells().get(0).logRatios().stream().flatMap(List::stream))
        .allMatch(ratio -> ratio < 0.2);
  }

  @Test
  void aServerThatHalvesItsTimingsIsJudgedByOurClock() {
    candidate.msPerToken = 10;
    candidate.fault =
        (n, r) -> reporting(r, r.evaluatedTokens(), r.outputTokens(), r.decodeMs() / 2);

    assertThat(only(compare()).outcome()).isEqualTo(Outcome.REGRESSION);
  }

  @Test
  void tokensThatArriveFasterThanTheyWereMadeAreNotJudged() {
    candidate.fault =
        (n, r) -> reporting(r, r.evaluatedTokens(), r.outputTokens(), r.decodeMs() * 2);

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

  @Test
  void aRestoredContextThatIsEvaluatedAgainIsNamedAndStillJudged() {
    contexts = List.of(32_768);
    candidate.restores = false;
    candidate.prefillMsPerToken = 5;

    ComparisonResult result = compare();

    assertThat(only(result).message()).startsWith("PASS");
    assertThat(result.warnings())
        .filteredOn(warning -> warning.contains("evaluates the context anew"))
        .hasSize(1);
  }
}
