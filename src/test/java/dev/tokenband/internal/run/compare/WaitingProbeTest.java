package dev.tokenband.internal.run.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.run.compare.WaitingProbe.Pair;
import dev.tokenband.internal.run.compare.WaitingProbe.Waiting;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * The arrays hold how many milliseconds longer the candidate waited in requests of about 60 ms, as
 * recorded on llama-server with both cores in use.
 */
class WaitingProbeTest {
  private static final double[] SLEEPING_SENDER = {
    16.0, 21.0, 21.7, 6.6, 74.7, 5.0, 7.0, 8.5, 3.8, -3.3, 10.3, 11.9, 5.5, 6.3, 6.2, 5.6, 7.1, 5.0,
    4.8, 3.1
  };
  private static final double[] SLEEPING_SENDER_SLICED = {
    4.7, -2.6, 3.1, 1.4, 1.1, 3.8, -0.4, 0.6, 3.8, 0.9, 2.7, 1.8, 0, 3.0, 1.7, 0.6, 1.1, 0.2, -1.5,
    0.6
  };
  private static final double[] UNCHANGED = {
    3.1, -59.8, 0.6, 2.6, -0.7, -25.2, 0.8, -7.5, -0.7, 0.1, -0.7, -0.6, 0.7, -0.7, 0.9, -3.0, 1.5,
    -1.7, 1.7, -2.2
  };
  private static final double[] UNCHANGED_SLICED = {
    -8.0, 0.4, 0.1, -1.4, -2.9, 0.1, -1.3, -1.9, -7.4, -0.6, 2.5, -2.2, 0.8, -1.6, 0.9, 2.3, 1.7,
    -0.9, -0.2, -0.1
  };

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void noiseDoesNotClearASenderThatSleeps() {
    assertThat(hiddenIn1000(SLEEPING_SENDER, SLEEPING_SENDER_SLICED)).isGreaterThan(950);
  }

  @Test
  void anUnchangedServerIsSliced() {
    assertThat(hiddenIn1000(UNCHANGED, UNCHANGED_SLICED)).isLessThan(20);
  }

  @Test
  void waitingThatSlicesShowTooIsNoReason() {
    assertThat(hiddenIn1000(new double[] {9}, new double[] {8})).isZero();
  }

  @Test
  void theReferenceMayBeTheOneThatSleeps() {
    assertThat(hiddenIn1000(new double[] {-9}, new double[] {0})).isEqualTo(1000);
  }

  @Test
  void serversThatMostlyWaitTakeTurns() {
    Waiting mostly = new Waiting(60_000_000, 40_000_000);
    Supplier<Pair> alike = () -> new Pair(mostly, mostly);
    assertThat(WaitingProbe.slicingHides(alike, alike, 0.1)).isTrue();
  }

  @Test
  void aFarSlowerCandidateGetsOnePairARound() {
    AtomicInteger pairs = new AtomicInteger();
    Supplier<Pair> inTurn =
        () -> {
          pairs.incrementAndGet();
          return new Pair(new Waiting(2_000_000_000, 100_000_000), waiting(0));
        };

    assertThat(WaitingProbe.slicingHides(inTurn, drawn(new double[] {0}), 0.1)).isTrue();
    assertThat(pairs).hasValue(3);
  }

  private long hiddenIn1000(double[] plain, double[] sliced) {
    return IntStream.range(0, 1000)
        .filter(trial -> WaitingProbe.slicingHides(drawn(plain), drawn(sliced), 0.1))
        .count();
  }

  private Supplier<Pair> drawn(double[] millis) {
    return () -> {
      long extra = (long) (1e6 * millis[random.nextInt(millis.length)]);
      return new Pair(waiting(Math.max(0, extra)), waiting(Math.max(0, -extra)));
    };
  }

  private static Waiting waiting(long nanos) {
    return new Waiting(60_000_000 + nanos, nanos);
  }
}
