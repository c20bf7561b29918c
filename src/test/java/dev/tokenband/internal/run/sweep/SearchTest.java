package dev.tokenband.internal.run.sweep;

import static dev.tokenband.internal.run.sweep.SimulatedTrials.outcomes;
import static dev.tokenband.internal.run.sweep.SimulatedTrials.speeds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.SweepPlan;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Words;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SearchTest {
  private static final Verdict TOO_BIG =
      Verdict.of(Outcome.REGRESSION, "peak VRAM", "over the band");

  @ParameterizedTest
  @EnumSource(
      value = Metric.class,
      names = {"DECODE", "TTFT_MS"})
  void eachStageCarriesOnItsWinner(Metric metric) {
    SimulatedTrials lab =
        new SimulatedTrials(
            speeds("-t 4 -b 64", 150, "-t 4", 120, "-t 5", 119, "-t 1", 30, "-t 8", 90));
    lab.metric = metric;

    SweepResult result = lab.sweep("-t 2", "-t 1|-t 8|-t 4|-t 5", "-b 64|-b 32");

    assertThat(outcomes(result))
        .containsExactly(
            "start measured",
            "-t 1 dropped",
            "-t 8 lost",
            "-t 4 won",
            "-t 5 tied",
            "-b 64 won",
            "-b 32 lost",
            "confirmation won");
    assertThat(result.winner()).containsExactly("-t", "4", "-b", "64");
    assertThat(result.record().gain()).isEqualTo(0.5);
    assertThat(result.verdict().message())
        .isEqualTo(
            """
            PASS sweep: row 13 wins, at +50.0% (+48.0% to +52.0%) against the start in fresh runs
              Flags: -t 4 -b 64""");
    assertThat(lab.duels).doesNotContain("-t 1");
    assertThat(result.record().rows().get(1).samples()).hasSize(1);
  }

  @Test
  void whereLoadsAreDearOnlyAPromisingCandidateIsComparedAndControlsAreShared() {
    SimulatedTrials lab =
        new SimulatedTrials(speeds("-t 7", 108, "-t 4", 105, "-t 5", 90, "-b 64", 101));
    lab.loadS = 20;

    SweepResult result = lab.sweep("-t 2", "-t 3|-t 4|-t 5|-t 6|-t 7|-t 8", "-b 32|-b 64");

    assertThat(result.record().winner()).isEqualTo("-t 7");
    assertThat(result.record().gain()).isCloseTo(0.08, within(1e-9));
    assertThat(lab.duels).containsExactly("-t 7");
    assertThat(lab.starts)
        .as("the start, eight looks, three controls of them and one of the comparison")
        .hasSize(13);
    assertThat(outcomes(result)).contains("-t 4 dropped", "-b 64 tied");
  }

  /** Twelve candidates in three stages, on starts that scatter. */
  @ParameterizedTest
  @CsvSource({"0.005, 104", "0.01, 104", "0.02, 108"})
  void looksSeldomLoseAGainWorthHaving(double scatter, double best) {
    Random luck = new Random(1);
    int found = 0;

    for (int run = 0; run < 400; run++) {
      String faster = "-c " + (10 + run % 12);
      SimulatedTrials lab = new SimulatedTrials(speeds(faster, best));
      lab.loadS = 20;
      lab.luck = () -> Math.exp(scatter * luck.nextGaussian());
      lab.sweep(
          "-t 2", "-c 10|-c 11|-c 12|-c 13", "-c 14|-c 15|-c 16|-c 17", "-c 18|-c 19|-c 20|-c 21");
      found += lab.duels.stream().anyMatch(flags -> flags.contains(faster)) ? 1 : 0;
    }

    assertThat(found).isGreaterThanOrEqualTo(360);
  }

  @Test
  void aCandidateThatWasOnlyLuckyCostsOneMoreLookAndNoComparison() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.loadS = 20;
    Iterator<Double> luck = List.of(1.0, 1.01, 0.985, 0.98).iterator();
    lab.luck = luck::next;

    assertThat(outcomes(lab.sweep("-t 2", "-t 4"))).containsExactly("start measured", "-t 4 tied");
    assertThat(lab.starts).containsExactly("-t 2", "-t 4", "-t 2", "-t 4");
  }

  @Test
  void scatterBetweenStartsBuysMoreComparisonsAndAWinnerOfTwoStagesIsConfirmed() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.loadS = 20;
    // The first look at -t 4 is unlucky, and the control after it shows such luck.
    lab.speed =
        flags ->
            (lab.nowS == 20 || lab.nowS == 30 ? 0.94 : 1)
                * (flags.contains("-t 4") ? 106 : 100)
                * (flags.contains("-b 64") ? 1.1 : 1);

    assertThat(outcomes(lab.sweep("-t 2", "-t 4", "-b 64")))
        .containsExactly("start measured", "-t 4 won", "-b 64 won", "confirmation won");
  }

  @Test
  void theHeadlineSaysWhenTheWinnerChangesTheAnswers() {
    SimulatedTrials machine = new SimulatedTrials(speeds("q4_0", 130, "-t 4", 110));
    machine.answers =
        flags ->
            flags.isEmpty()
                ? null
                : new SweepRecord.AnswerCost(
                    flags.contains("q4_0") ? 0.041 : 0.002, flags.contains("q4_0"));

    assertThat(machine.sweep("", "-t 4|-ctk q4_0").verdict().firstLine())
        .contains("but it changes the answers by more than rounding (divergence 0.041;");
    assertThat(machine.said)
        .anyMatch(line -> line.contains("(-t 4): 110.00 tok/s, divergence 0.002, "));
    assertThat(machine.sweep("", "-t 4").verdict().firstLine()).doesNotContain("answers");
  }

  @Test
  void aMissInALaterLookBarsTheCandidate() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.loadS = 20;
    lab.luck = List.of(1.0, 1.01, 0.985, 1.06).iterator()::next;
    lab.miss = flags -> lab.starts.size() == 4 ? TOO_BIG : null;

    assertThat(outcomes(lab.sweep("-t 2", "-t 4")))
        .containsExactly("start measured", "-t 4 ineligible");
    assertThat(lab.duels).isEmpty();
  }

  @Test
  void aStagesCandidatesDoNotAddUp() {
    SimulatedTrials lab = new SimulatedTrials(speeds("-b 64", 150, "-ub 32", 120));

    assertThat(lab.sweep("-t 2", "-ub 32|-b 64").record().winner()).isEqualTo("-t 2 -b 64");
  }

  @Test
  void aTieKeepsTheIncumbentAndIsNamed() {
    SweepResult result =
        new SimulatedTrials(speeds("-t 4", 101)).sweep("-t 2", "-t 4|--threads 2|!--cpu-meo");

    assertThat(result.record().winner()).isEqualTo("-t 2");
    assertThat(result.record().gain()).isZero();
    assertThat(result.verdict().message())
        .contains("no candidate beat the start")
        .endsWith("Tied with it: -t 4 (row 2)");
    assertThat(result.record().rows().get(5))
        .extracting("label", "note")
        .containsExactly("!--cpu-meo", "no effect: the same flags as row 1");
  }

  @Test
  void aLuckyTrialWinsNothingAndADisturbedOneIsNotDropped() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.disturbance = "other processes used 1.0 of 2 CPUs";
    lab.speed =
        flags -> lab.nowS == 20 ? 160 : lab.nowS == 50 ? 10 : flags.contains("-t 8") ? 110 : 100;

    assertThat(outcomes(lab.sweep("-t 2", "-t 4|-t 8"))).contains("-t 4 tied", "-t 8 won");
  }

  @Test
  void failuresAndMemoryMissesAreRowsThatCannotWin() {
    SimulatedTrials lab =
        new SimulatedTrials(speeds("-ub 4096", 0, "-ub 2048", 200, "-ub 1024", 110));
    lab.miss = flags -> flags.contains("2048") ? TOO_BIG : null;

    SweepResult result = lab.sweep("-ub 512", "-ub 4096|-ub 2048|-ub 1024");

    assertThat(result.record().winner()).isEqualTo("-ub 1024");
    assertThat(result.record().rows())
        .extracting("status", "value", "note")
        .contains(
            tuple("failed", null, "out of memory"), tuple("ineligible", 200.0, TOO_BIG.message()));
  }

  @Test
  void aSlowerCandidateReplacesAStartThatMissesABand() {
    SimulatedTrials lab = new SimulatedTrials(speeds("-cmoe", 40));
    lab.miss = flags -> flags.contains("-cmoe") ? null : TOO_BIG;

    SweepResult result = lab.sweep("-ngl 99", "-cmoe");

    assertThat(result.record().winner()).isEqualTo("-ngl 99 -cmoe");
    assertThat(result.record().gain()).isEqualTo(-0.6);
  }

  @Test
  void aStartThatCrashesLeavesNoGain() {
    SweepResult result =
        new SimulatedTrials(speeds("-ncmoe 30", 40, "-ncmoe 20", 50, "-ngl", 0))
            .sweep("-ngl 99", "-ncmoe 10|-ncmoe 30|-ncmoe 20");

    assertThat(result.record().winner()).isEqualTo("-ngl 99 -ncmoe 20");
    assertThat(result.record().gain()).isNull();
  }

  @Test
  void neverPassesWithoutAWinner() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.miss = flags -> TOO_BIG;
    SweepResult result = lab.sweep("-t 2", "-t 4");

    assertThat(result.verdict().message()).startsWith(TOO_BIG.message());
    assertThat(result.winner()).isNull();
    assertThatThrownBy(() -> new SimulatedTrials(flags -> 0).sweep("-t 2", "-t 4"))
        .hasMessageEndingWith("could be measured. The start: out of memory");
  }

  @ParameterizedTest
  @ValueSource(strings = {"t 4", "!cpu-moe", "!-t 4"})
  void refusesAValueWhereAFlagBelongs(String candidate) {
    assertThatThrownBy(() -> new SweepPlan.Candidate(Words.split(candidate)))
        .hasMessageContaining("has a value where a flag belongs");
  }

  @Test
  void aBandThatCannotBeJudgedEndsTheSweepAtItsStart() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.miss = flags -> Verdict.of(Outcome.VOID, "peak VRAM", "no sensor");

    assertThat(lab.sweep("-t 2", "-t 4").verdict().outcome()).isEqualTo(Outcome.VOID);
    assertThat(lab.starts).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "100, PASS, -t 4, only ties",
    "90, PASS, -t 2, lost to the start",
    "0, VOID, , VOID sweep"
  })
  void freshRunsHaveTheLastWord(
      double later, Outcome outcome, @Nullable String winner, String words) {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    // The confirmation is measured from 60 s to 70 s on this clock.
    lab.speed =
        flags ->
            flags.equals("-t 2")
                ? 100
                : lab.nowS == 60 || (lab.nowS == 70 && later > 0) ? later : 110;

    SweepResult result = lab.sweep("-t 2", "-t 4");

    assertThat(result.verdict().outcome()).isEqualTo(outcome);
    assertThat(result.record().winner()).isEqualTo(winner);
    assertThat(result.verdict().firstLine()).contains(words);
  }

  @Test
  void reportsEachRowAndTheTimeLeft() {
    SimulatedTrials lab = new SimulatedTrials(speeds());

    lab.sweep("--api-key hunter2", "-t 3|-t 4", "-b 64");

    assertThat(lab.written)
        .extracting(table -> table.rows().size())
        .isSorted()
        .contains(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
    assertThat(lab.said)
        .contains(
            "Sweep stage 1 of 2, candidate 2 of 3, about 4 min left: -t 4",
            "Sweep row 4 (-t 4): 100.00 tok/s, tied: +0.0% (-2.0% to +2.0%) against row 1",
            "Sweep stage 2 of 2, candidate 3 of 3, about 80 s left: -b 64");
    assertThat(lab.written.toString()).doesNotContain("hunter2");
  }

  @Test
  void aBudgetIsSharedAndWhatItDoesNotReachIsNamed() {
    SimulatedTrials lab = new SimulatedTrials(speeds("-t 4", 120, "-b 64", 200));
    lab.budgetSeconds = 60;

    SweepResult result = lab.sweep("-t 2", "-t 3|-t 4|-t 5", "-b 64");

    assertThat(outcomes(result))
        .containsExactly(
            "start measured", "-t 3 measured", "-t 4 won", "-t 5 measured", "confirmation won");
    assertThat(lab.duels)
        .as("only the most promising, and its confirmation")
        .containsExactly("-t 4", "-t 4");
    assertThat(result.verdict().firstLine()).endsWith("; 3 candidates untried");
    assertThat(result.verdict().message()).contains("before these were tried: -t 3; -t 5; -b 64.");
  }

  @Test
  void anIncumbentThatCrashesInAComparisonIsBlamedAndCannotWin() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.speed =
        flags ->
            flags.equals("-t 4")
                ? (lab.duels.contains("-t 3") ? 0 : 150)
                : flags.equals("-t 3") ? 120 : 100;

    SweepResult result = lab.sweep("-t 2", "-t 4|-t 3");

    assertThat(outcomes(result))
        .containsExactly("start measured", "-t 4 failed", "-t 3 won", "confirmation won");
    assertThat(result.record().rows().get(1).note())
        .startsWith("in the comparison of row 4: out of memory");
    assertThat(result.record().gain()).isCloseTo(0.2, within(1e-9));
  }

  @Test
  void aStartCannotWinBecauseEveryCandidateFailed() {
    assertThat(
            new SimulatedTrials(speeds("-x", 0)).sweep("-t 2", "-x 1|-x 2").verdict().firstLine())
        .startsWith("VOID sweep: every candidate failed");
    assertThat(new SimulatedTrials(speeds("-x", 0)).sweep("-t 2", "-x 1|-t 3").verdict().passed())
        .isTrue();
  }
}
