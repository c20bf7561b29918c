package dev.tokenband.internal.server.openai;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.server.client.Corpus;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;

class PromptFitterTest {
  /** A space costs three tokens and a letter one, as in a vocabulary of bytes. */
  private static int jumpy(String text) {
    return 1 + text.chars().map(c -> c == ' ' ? 3 : 1).sum();
  }

  @Property(seed = "2", tries = 200)
  void anyLengthIsMetExactlyInFewCalls(
      @ForAll @IntRange(min = 1, max = 20_000) int target,
      @ForAll @IntRange(max = 99) int serial,
      @ForAll @DoubleRange(min = 0.3, max = 6) double firstGuess) {
    AtomicInteger calls = new AtomicInteger();
    PromptFitter fitter =
        new PromptFitter(
            text -> {
              calls.incrementAndGet();
              return jumpy(text);
            },
            1,
            firstGuess);

    PromptFitter.Fit fit = fitter.fit(n -> Corpus.of(null).text(serial, n), target, 0);

    assertThat(jumpy(fit.text())).isEqualTo(fit.tokens()).isEqualTo(target);
    assertThat(calls.get()).isLessThan(20);
  }
}
