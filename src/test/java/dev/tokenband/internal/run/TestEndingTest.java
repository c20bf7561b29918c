package dev.tokenband.internal.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.opentest4j.TestAbortedException;

class TestEndingTest {
  private static final Verdict VOID = Verdict.of(Outcome.VOID, "decode", "not measured");
  private static final Verdict SLOW = Verdict.of(Outcome.REGRESSION, "decode", "slow");

  /** As a VOID it could be skipped, and the test method's failure would be lost. */
  @ParameterizedTest
  @ValueSource(strings = {"", "decode", "wrong answer"})
  void aFailedMethodBesideAVoidIsAFailure(String message) {
    TestEnding ending = new TestEnding(List.of(VOID), new AssertionError(message), null);

    assertThat(ending.failure(Secrets.NONE))
        .isInstanceOf(AssertionError.class)
        .hasMessageEndingWith("\n" + VOID.message());
    assertThat(ending.outcome()).isEqualTo(Outcome.FAILED);
  }

  @Test
  void aMissThatTheMethodRepeatsIsToldOnce() {
    TestEnding ending = new TestEnding(List.of(SLOW), new AssertionError(SLOW.message()), null);

    assertThat(ending.failure(Secrets.NONE)).hasMessage(SLOW.message());
  }

  @Test
  void aMethodThatAbortsHidesNoRegression() {
    TestEnding ending = new TestEnding(List.of(SLOW), new TestAbortedException("no"), null);

    assertThat(ending.failure(Secrets.NONE)).isInstanceOf(AssertionError.class);
  }

  @Test
  void aFaultComesFirstWithoutSecretsAndKeepsTheMisses() {
    TestEnding ending =
        new TestEnding(List.of(SLOW), null, new TokenbandException("Bad key sk-1234."));

    assertThat(ending.failure(Secrets.NONE.and("sk-1234")))
        .hasMessage("Bad key ***.\n" + SLOW.message())
        .hasNoCause();
    assertThat(ending.missed()).isTrue();
  }
}
