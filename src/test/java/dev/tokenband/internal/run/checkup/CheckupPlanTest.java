package dev.tokenband.internal.run.checkup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Metric;
import dev.tokenband.Tokenband;
import java.nio.file.Path;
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
    // decode, prefill, budget, context limit: long answer, long prompt, depth
    "10,    50,     0,    4096, 64,   256,  256",
    "500,   2000,   0,    4096, 256,  512,  1024",
    "500,   2000,   1200, 4096, 2048, 2048, 2048",
    "50000, 900000, 0,    1024, 896,  896,  896",
    "0,     0,      0,    512,  64,   256,  256"
  })
  void partsGrowWithSpeedAndBudgetButStayWithinTheContext(
      double decode, double prefill, int budget, int limit, int answer, int prompt, int depth) {
    assertThat(CheckupSizes.forSpeed(decode, prefill, budget, 2048, limit))
        .isEqualTo(new CheckupSizes(answer, prompt, depth));
  }

  @Test
  void evenAtTheSmallestSizesEachCellBelongsToOnePart() {
    assertThat(
            Stream.of(CheckupPart.values())
                .flatMap(part -> part.experiment(CheckupSizes.SMALLEST, 1).cells().stream()))
        .doesNotHaveDuplicates();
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
