package dev.tokenband.internal.run.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Words;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryBudgetTest {
  @ParameterizedTest
  @CsvSource({
    "-t 1, false",
    "--no-mmap, true",
    "--load-mode none, true",
    "-lm dio, true",
    "-lm none -lm mmap, false",
    "-lm, false"
  })
  void copiedWeightsAreNotCountedTwice(String flags, boolean copied) {
    assertThat(MemoryBudget.copiesWeights(Words.split(flags))).isEqualTo(copied);
  }
}
