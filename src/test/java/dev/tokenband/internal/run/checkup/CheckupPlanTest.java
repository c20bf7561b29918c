package dev.tokenband.internal.run.checkup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Metric;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.stats.Question;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckupPlanTest {
  @TempDir Path output;

  @ParameterizedTest
  @CsvSource({
    // @Context, on the CPU, load, context limit, slots: depth, long answer, streams
    "0,     true,  0.1, 10240,  4,   1024,  256,  4",
    "0,     true,  20,  8704,   16,  8192,  512,  16",
    "0,     false, 3,   131072, 256, 8192,  512,  32",
    "0,     false, 90,  131072, 1,   32768, 1024, 4",
    "0,     false, 20,  4096,   4,   3968,  512,  4",
    "2048,  false, 20,  10240,  4,   2048,  512,  4",
    "32768, true,  0.1, 33280,  4,   32768, 1024, 4",
    "32768, false, 20,  32768,  4,   32640, 1024, 4",
    "0,     false, 90,  512,    4,   384,   256,  4"
  })
  void sizesFollowTheSetUpAndTheLoad(
      int asked,
      boolean onCpu,
      double load,
      int limit,
      int slots,
      int depth,
      int answer,
      int streams) {
    CheckupSizes sizes =
        CheckupSizes.of(asked, CheckupSizes.depthWorthTheLoad(onCpu, load), limit, slots, false);

    assertThat(sizes).isEqualTo(new CheckupSizes(depth, answer, streams, true, false));
    assertThat(plan(sizes).cells()).doesNotHaveDuplicates();
    assertThat(CheckupSizes.of(0, 1024, 512, 1, false).asRecorded(plan(sizes).cells()))
        .as("a baseline's run")
        .isEqualTo(sizes);
  }

  private static CheckupPlan plan(CheckupSizes sizes, CheckupPart... parts) {
    return CheckupPlan.of(
        List.of(parts.length == 0 ? CheckupPart.values() : parts), Map.of(), sizes, part -> 1);
  }

  @Test
  void theLargerOfTwoServersSetsTheWorkWithinTheSmallerContext() {
    ServerSurvey fellBack = new ServerSurvey(4096, false, 1, 1024, Map.of());
    ServerSurvey reference = new ServerSurvey(16384, false, 16, 8192, Map.of());

    assertThat(fellBack.and(reference).sizes(new CheckupScope(List.of(), List.of(), 0, false)))
        .isEqualTo(new CheckupSizes(3968, 512, 16, true, false));
  }

  @Test
  void everyFigureIsHeldToDetectAndBriefAnswersCoverStalls() {
    CheckupSizes sizes = new CheckupSizes(8192, 512, 16, true, false);

    assertThat(plan(sizes).questions(0.1).values()).allMatch(question -> question.size() == 0.1);
    assertThat(coveringStalls(plan(sizes)))
        .containsExactlyInAnyOrder("decode at 32 (the chat route)", "TTFT at 32 (the chat route)");
    assertThat(coveringStalls(plan(sizes, CheckupPart.SHORT, CheckupPart.LONG)))
        .containsExactlyInAnyOrder("decode at 32 (short answers)", "TTFT at 32 (short answers)");
  }

  private static Stream<String> coveringStalls(CheckupPlan plan) {
    return plan.questions(0.1).entrySet().stream()
        .filter(each -> each.getValue().cover() == Question.Cover.STALLS)
        .map(each -> each.getKey().describe());
  }

  @ParameterizedTest
  @CsvSource({"400, 0.1", "50, 0.1", "20, 0.25", "4, 1.25"})
  void onlyATinyWaitGetsAWiderLimit(double referenceMs, double limit) {
    assertThat(
            new CheckupFigure(CheckupPart.PARALLEL, Metric.TTFT_MS)
                .question(0.1, false)
                .at(referenceMs)
                .size())
        .isEqualTo(limit);
  }

  private void assertRefused(UnaryOperator<Tokenband> declare, String cause) {
    Tokenband test =
        Tokenband.test("a")
            .set("tokenband.output", output.toString())
            .llamaServer(server -> {})
            .checkup(parts -> {});
    assertThatThrownBy(declare.apply(test)::run).hasMessageContaining(cause);
  }

  @Test
  void whatHasNoMeaningBesideItIsRefused() {
    assertRefused(
        test -> test.checkup(parts -> parts.skip("Idle, speed")),
        "no part \"speed\" to skip. Use any of startup, ");
    assertRefused(test -> test.concurrency(load -> load.value(2)), "chooses its own loads");
    assertRefused(test -> test.expectSlo(slo -> slo.ttftMs(500)), "chooses its own loads");
    assertRefused(test -> test.expectBand(1, 2), "chooses its own figures");
    assertRefused(
        test -> test.expectNoSlowerThan(other -> other.metrics(Metric.TTFT_MS)),
        "chooses its own figures");
    assertRefused(test -> test.context(64), "Give 256 or more");
  }
}
