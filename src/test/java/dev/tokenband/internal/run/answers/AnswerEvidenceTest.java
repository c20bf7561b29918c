package dev.tokenband.internal.run.answers;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.AnswerRecord.Basis;
import dev.tokenband.internal.core.result.AnswerRecord.Figure;
import dev.tokenband.internal.core.result.AnswerRecord.Place;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.server.client.Answer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Made-up answers, for the cases that no server here gives on demand. */
class AnswerEvidenceTest {
  private static final AnswerPlan ROUNDING_ONLY = new AnswerPlan(true, Double.NaN);

  /** A token that has probability {@code p}, against its one rival. */
  private static Answer.Token token(String text, String rival, double p) {
    return new Answer.Token(text, Map.of(text, Math.log(p), rival, Math.log(1 - p)));
  }

  private static Answer answer(Answer.Ending ending, List<Answer.Token> tokens) {
    return new Answer(
        tokens.stream().map(Answer.Token::text).collect(joining()), tokens, List.of(), 40, ending);
  }

  private static Answer of(Answer.Token token) {
    return answer(Answer.Ending.CUT_OFF, Collections.nCopies(20, token));
  }

  private static Answer sure(double p) {
    return of(token(" a", " b", p));
  }

  private static Answer drafted(String text) {
    return of(new Answer.Token(text, Map.of()));
  }

  private static Answer text(String text) {
    return new Answer(text, List.of(), List.of(), 40, Answer.Ending.CUT_OFF);
  }

  private static AnswerSheet sheet(String model, BiFunction<Place, Integer, Answer> answers) {
    List<AnswerSheet.Entry> entries = new ArrayList<>();
    for (Place place : Place.values()) {
      for (int i = 0; i < 10; i++) {
        entries.add(new AnswerSheet.Entry(place, "question " + i, answers.apply(place, i)));
      }
    }
    return AnswerSheet.blank(new Setup.Model(model, null, null, null, null), false)
        .withSet(entries, 0, false);
  }

  private static AnswerSheet sheet(BiFunction<Place, Integer, Answer> answers) {
    return sheet("m", answers);
  }

  private static AnswerSheet all(Answer answer) {
    return sheet((place, i) -> answer);
  }

  private static AnswerRecord judge(AnswerSheet reference, AnswerSheet candidate, AnswerPlan plan) {
    return new AnswerEvidence(reference, candidate)
        .judge(new AnswerStandard(plan, "release 1", false), true);
  }

  private static String message(AnswerSheet reference, AnswerSheet candidate, AnswerPlan plan) {
    AnswerJudge judge = new AnswerJudge(judge(reference, candidate, plan));
    return judge.verdict(plan, List.of()).map(Verdict::message).orElseGet(judge::summary);
  }

  @Test
  void theFigureIsTheKullbackLeiblerDivergence() {
    AnswerRecord found = judge(all(sure(0.9)), all(sure(0.7)), AnswerPlan.USUAL);

    assertThat(found.headline().orElseThrow().divergence())
        .isCloseTo(0.9 * Math.log(0.9 / 0.7) + 0.1 * Math.log(0.1 / 0.3), within(1e-9));
  }

  @Test
  void theLimitFollowsWhatDiffers() {
    AnswerSheet reference = all(sure(0.9));
    AnswerSheet lossy = all(sure(0.7));

    assertThat(message(reference, lossy, AnswerPlan.USUAL))
        .startsWith(
            "PASS answers: they differ from those of release 1 by more than rounding: divergence 0.12 ");
    assertThat(message(reference, lossy, ROUNDING_ONLY))
        .startsWith("REGRESSION answers")
        .contains("limit 0.01;");
    assertThat(message(reference, lossy, new AnswerPlan(true, 0.12))).startsWith("PASS");
    assertThat(message(reference, lossy, new AnswerPlan(true, 0.11))).startsWith("REGRESSION");
    assertThat(
            new AnswerEvidence(reference, lossy)
                .judge(new AnswerStandard(AnswerPlan.USUAL, "release 1", true), true)
                .failed())
        .as("where only the build differs")
        .isTrue();
  }

  @Test
  void anotherModelIsJudgedOnlyOnRequest() {
    AnswerSheet other = sheet("other", (place, i) -> of(token(" x", " y", 0.99)));

    assertThat(message(all(sure(0.9)), other, AnswerPlan.USUAL)).startsWith("not judged, since");
    assertThat(message(all(sure(0.9)), other, ROUNDING_ONLY)).startsWith("REGRESSION");
  }

  @Test
  void anotherVocabularyIsNotCompared() {
    Answer longer = new Answer("", sure(0.9).tokens(), List.of(), 52, Answer.Ending.CUT_OFF);
    AnswerSheet other = sheet("other", (place, i) -> longer);

    assertThat(message(all(sure(0.9)), other, AnswerPlan.USUAL)).startsWith("not compared, since");
    assertThat(message(all(sure(0.9)), other, ROUNDING_ONLY))
        .startsWith("VOID answers: not compared");
  }

  @Test
  void aFailureNamesAChangedTemplate() {
    Answer longer = new Answer("", sure(0.6).tokens(), List.of(), 52, Answer.Ending.CUT_OFF);

    assertThat(message(all(sure(0.9)), all(longer), ROUNDING_ONLY))
        .contains("the same prompt has 52 tokens here and 40 on the reference");
  }

  @Test
  void listsWithNothingInCommonAreFarApart() {
    assertThat(judge(all(sure(0.9)), all(of(token(" x", " y", 0.9))), AnswerPlan.USUAL).failed())
        .isTrue();
  }

  @Test
  void aBrokenSamplerShowsThoughTheProbabilitiesAreRight() {
    Answer newlines = of(new Answer.Token("\n", sure(0.9).tokens().get(0).likeliest()));

    assertThat(message(all(sure(0.9)), all(newlines), AnswerPlan.USUAL))
        .startsWith("REGRESSION answers: they differ from those of release 1 even on short prompts")
        .contains("reference:  \" a a a", "under test: \"\\n\\n\\n");
  }

  @Test
  void aPenaltyOnBothSidesDoesNotMakeACloseChoiceLookWrong() {
    Map<String, Double> listed = Map.of(" a", -0.3, " b", -2.0, " c", -3.5);

    assertThat(
            judge(
                    all(of(new Answer.Token(" b", listed))),
                    all(of(new Answer.Token(" c", listed))),
                    ROUNDING_ONLY)
                .failed())
        .isFalse();
  }

  @Test
  void aDraftingServerIsJudgedByTheOthersProbabilities() {
    assertThat(message(all(sure(0.9)), all(drafted(" a")), ROUNDING_ONLY))
        .startsWith("PASS")
        .endsWith("by the probabilities of one side");
    assertThat(
            judge(all(sure(0.9)), all(drafted(" b")), ROUNDING_ONLY)
                .headline()
                .orElseThrow()
                .divergence())
        .isCloseTo(Math.log(9), within(1e-9));
    assertThat(judge(all(drafted(" b")), all(sure(0.9)), ROUNDING_ONLY).failed()).isTrue();
  }

  @Test
  void twoEmptyListsAreNotEqualProbabilities() {
    assertThat(message(all(drafted(" a")), all(drafted(" a")), ROUNDING_ONLY))
        .startsWith("VOID answers");
    assertThat(message(all(drafted(" a")), all(drafted(" a")), AnswerPlan.USUAL))
        .startsWith("PASS answers: they are not broken, as far as their text shows");
  }

  @Test
  void textAloneShowsBrokenAnswersButNotLateDifferences() {
    AnswerSheet reference = all(text("Owls turn their heads since their eyes cannot"));

    assertThat(message(reference, all(text("Owls turn their heads very far")), AnswerPlan.USUAL))
        .startsWith("PASS");
    assertThat(message(reference, all(text("\n\n\n\n")), AnswerPlan.USUAL))
        .startsWith("REGRESSION")
        .contains("maxDivergence = 1)");
    assertThat(message(reference, all(text("")), AnswerPlan.USUAL)).startsWith("REGRESSION");
    assertThat(message(reference, all(text("\n\n\n\n")), new AnswerPlan(true, 1)))
        .startsWith("PASS");
  }

  @Test
  void answersThatSayNothingAreNotCompared() {
    assertThat(message(all(text("")), all(text("")), AnswerPlan.USUAL)).startsWith("not compared");
    assertThat(
            message(
                sheet((place, i) -> text(place + " it is")), all(text("Other")), AnswerPlan.USUAL))
        .endsWith("does not repeat its own greedy answers");
  }

  @Test
  void tokensThatAreOnlySpelledOtherwiseFallBackToText() {
    Answer respelled =
        new Answer(
            sure(0.9).text(),
            of(token("▁a", "▁b", 0.9)).tokens(),
            List.of(),
            40,
            Answer.Ending.CUT_OFF);

    AnswerRecord found = judge(all(sure(0.9)), all(respelled), AnswerPlan.USUAL);

    assertThat(found.basis()).isEqualTo(Basis.TEXT);
    assertThat(found.failed()).isFalse();
  }

  @Test
  void oneAnswerAloneDecidesNothingButErrorsThroughoutDo() {
    assertThat(
            judge(
                    all(sure(0.9)),
                    sheet((place, i) -> i == 3 ? Answer.FAILED : sure(0.9)),
                    ROUNDING_ONLY)
                .failed())
        .isFalse();
    assertThat(message(all(sure(0.9)), all(Answer.FAILED), AnswerPlan.USUAL))
        .startsWith("REGRESSION")
        .contains("an error with status 500");
  }

  @Test
  void aCloseCallAsksForMoreAnswersAndAClearOneDoesNot() {
    AnswerStandard standard = new AnswerStandard(ROUNDING_ONLY, "release 1", false);
    AnswerSheet close = sheet((place, i) -> sure(i % 2 == 0 ? 0.9 : 0.83));

    assertThat(new AnswerEvidence(all(sure(0.9)), close).judge(standard, false).settled())
        .isFalse();
    assertThat(new AnswerEvidence(all(sure(0.9)), all(sure(0.7))).judge(standard, false).settled())
        .as("a higher floor could still excuse it")
        .isFalse();
    assertThat(new AnswerEvidence(all(sure(0.9)), all(sure(0.5))).judge(standard, false).settled())
        .isTrue();
    assertThat(new AnswerEvidence(all(sure(0.9)), all(sure(0.89))).judge(standard, false).settled())
        .isTrue();
  }

  @Test
  void aModelThatRoundsMuchGetsAWiderLimitButAFaultyReferenceDoesNot() {
    AnswerSheet rounding = sheet((place, i) -> sure(place == Place.BATCH ? 0.78 : 0.9));
    AnswerSheet faulty =
        sheet((place, i) -> place == Place.BATCH ? of(token(" x", " y", 0.9)) : sure(0.9));

    assertThat(judge(rounding, all(sure(0.7)), ROUNDING_ONLY).failed()).isFalse();
    assertThat(judge(faulty, all(sure(0.7)), ROUNDING_ONLY).figures())
        .filteredOn(figure -> figure.place() == Place.SHORT)
        .extracting(Figure::limit, Figure::exceeded)
        .containsExactly(tuple(0.01, true));
  }

  @ParameterizedTest
  @CsvSource({
    "false, 0.9, 0.01",
    "true, 0.9, 0.06",
    ", 0.9, 0.06",
    ", 0.89, 0.01",
    "true, 0.89, 0.06"
  })
  void expertsMayRoundMoreThanTheFloorShows(Boolean experts, double inBatches, double limit) {
    AnswerSheet answers = sheet((place, i) -> sure(place == Place.BATCH ? inBatches : 0.9));
    AnswerSheet reference =
        AnswerSheet.blank(answers.model(), experts).withSet(answers.entries(), 0, false);

    assertThat(judge(reference, answers, ROUNDING_ONLY).figures().get(0).limit()).isEqualTo(limit);
  }

  @Test
  void aFaultThatTheReferenceHasTooIsToldButIsNoRegression() {
    AnswerSheet one =
        sheet((place, i) -> place == Place.BATCH ? of(token(" x", " y", 0.9)) : sure(0.9));
    AnswerSheet other =
        sheet((place, i) -> place == Place.BATCH ? of(token(" p", " q", 0.9)) : sure(0.9));

    assertThat(message(one, other, ROUNDING_ONLY))
        .startsWith("PASS")
        .contains("; the reference itself gives other answers in batches (divergence ");
  }

  @Test
  void anAnswerThatDoesNotEndIsNamed() {
    List<Answer.Token> brief = List.of(token("4", "5", 0.9), token("", ".", 0.9));
    List<Answer.Token> endless = new ArrayList<>(brief);
    endless.addAll(Collections.nCopies(10, token("\n", " ", 0.99)));

    assertThat(
            message(
                sheet(
                    (place, i) ->
                        place == Place.ENDING ? answer(Answer.Ending.BY_ITSELF, brief) : sure(0.9)),
                sheet(
                    (place, i) ->
                        place == Place.ENDING ? answer(Answer.Ending.CUT_OFF, endless) : sure(0.9)),
                AnswerPlan.USUAL))
        .startsWith(
            "REGRESSION answers: they differ from those of release 1 only where answers should end");
  }

  @Test
  void scoresAreHeldAgainstTheirOwnSpread() {
    AnswerSheet reference = sheet((place, i) -> Answer.ofValues(List.of(100.0 + i), 9));

    assertThat(
            message(
                reference,
                sheet((place, i) -> Answer.ofValues(List.of(100.1 + i), 9)),
                ROUNDING_ONLY))
        .startsWith("PASS")
        .endsWith("by their values");
    assertThat(judge(reference, all(Answer.ofValues(List.of(104.5), 9)), AnswerPlan.USUAL).failed())
        .as("the same score for every document")
        .isTrue();
  }
}
