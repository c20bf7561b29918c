package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * Finds out whether slicing would hide a difference between the sides. Timers and disks go on while
 * a process is frozen, so the time that one side waits longer than the other must be the same with
 * and without slicing.
 */
final class WaitingProbe {
  private static final int ROUNDS = 3;
  // One short pair is off by more than the slack often enough to clear a server that sleeps.
  private static final long ROUND_NANOS = 250_000_000;
  // A candidate that is many times slower must not make the probe as many times longer.
  private static final long MOST_CANDIDATE_NANOS = 4 * ROUND_NANOS;
  private static final int MOST_PAIRS_IN_A_ROUND = 5;
  private static final double MOST_WAITING_SHARE = 0.5;
  private static final long SLACK_NANOS = 1_500_000;

  private WaitingProbe() {}

  /** How long one side's sample had, and how much of that its main thread spent waiting. */
  record Waiting(long nanos, long waitingNanos) {
    double share() {
      return (double) waitingNanos / nanos;
    }
  }

  record Pair(Waiting candidate, Waiting reference) {
    long extraWaiting() {
      return candidate.waitingNanos - reference.waitingNanos;
    }
  }

  /** A busy machine can spoil a round, so later rounds may outvote it. */
  static boolean slicingHides(Supplier<Pair> inTurn, Supplier<Pair> inSlices, double change) {
    List<Pair> plain = new ArrayList<>();
    List<Pair> sliced = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      plain.addAll(round(inTurn));
      if (median(plain, pair -> Math.max(pair.candidate.share(), pair.reference.share()))
          >= MOST_WAITING_SHARE) {
        continue;
      }
      double slack =
          Math.max(SLACK_NANOS, change / 4 * median(plain, pair -> pair.reference.nanos));
      double extra = median(plain, Pair::extraWaiting);
      if (Math.abs(extra) <= slack) {
        return false;
      }
      sliced.addAll(round(inSlices));
      if (Math.abs(extra - median(sliced, Pair::extraWaiting)) <= slack) {
        return false;
      }
    }
    return true;
  }

  private static List<Pair> round(Supplier<Pair> source) {
    List<Pair> pairs = new ArrayList<>();
    while (pairs.size() < MOST_PAIRS_IN_A_ROUND
        && pairs.stream().mapToLong(pair -> pair.reference.nanos).sum() < ROUND_NANOS
        && pairs.stream().mapToLong(pair -> pair.candidate.nanos).sum() < MOST_CANDIDATE_NANOS) {
      pairs.add(source.get());
    }
    return pairs;
  }

  private static double median(List<Pair> pairs, ToDoubleFunction<Pair> figure) {
    return Samples.median(pairs.stream().map(figure::applyAsDouble).toList());
  }
}
