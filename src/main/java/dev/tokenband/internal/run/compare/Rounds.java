package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.stats.Bursts;
import dev.tokenband.internal.support.Samples;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Measures one pair of starts, with both servers up or with one after the other. */
final class Rounds {
  private static final int SPARE_RETRIES = 5;

  private final ComparedServer candidate;
  private final ComparedServer reference;
  private final HostResources host;
  private final TimeBudget budget;
  private final SplittableRandom random;
  private final Map<Drill, List<Double>> pairSeconds = new HashMap<>();
  private int pairsAsked;

  Rounds(
      ComparedServer candidate,
      ComparedServer reference,
      HostResources host,
      TimeBudget budget,
      SplittableRandom random) {
    this.candidate = candidate;
    this.reference = reference;
    this.host = host;
    this.budget = budget;
    this.random = random;
  }

  /** Both sides are up, and frozen where they can be. */
  Map<Drill, List<Pair>> interleave(
      List<ComparedServer> sides, List<Drill> drills, int start, double startSeconds) {
    Map<Drill, List<Pair>> measured = new LinkedHashMap<>();
    for (Drill drill : drills) {
      double began = host.seconds();
      sides.forEach(side -> prepare(side, drill, start));
      drill.shorten(candidate, reference);
      // Only the first start probes and saves, so its preparation says nothing about the others.
      double setUpSeconds =
          startSeconds / drills.size() + (start == 0 ? 0 : host.seconds() - began);
      measured.put(drill, pairs(drill, setUpSeconds, drills.size()));
    }
    return measured;
  }

  private List<Pair> pairs(Drill drill, double setUpSeconds, int drills) {
    List<Double> seconds = pairSeconds.computeIfAbsent(drill, key -> new ArrayList<>());
    List<Pair> pairs = new ArrayList<>();
    int retries = 0;
    double spread;
    do {
      for (boolean candidateFirst : Bursts.nextOrders(random)) {
        double began = host.seconds();
        Optional<Pair> pair = Optional.empty();
        while (pair.isEmpty()) {
          pair = pair(drill, candidateFirst, retries < SPARE_RETRIES + pairs.size());
          retries += pair.isEmpty() ? 1 : 0;
        }
        pairs.add(pair.get());
        seconds.add(host.seconds() - began);
      }
      spread = Bursts.spread(Pair.logRatios(drill.cells().get(0), pairs));
    } while (pairs.size() < budget.pairs(setUpSeconds, Samples.median(seconds), spread, drills));
    return pairs;
  }

  private Optional<Pair> pair(Drill drill, boolean candidateFirst, boolean mayRetry) {
    int number = pairsAsked++;
    Optional<Burst> first = burst(candidateFirst ? candidate : reference, drill, number, mayRetry);
    Optional<Burst> second = burst(candidateFirst ? reference : candidate, drill, number, mayRetry);
    return first.flatMap(a -> second.map(b -> candidateFirst ? new Pair(a, b) : new Pair(b, a)));
  }

  /** Each side in turn is started, runs all its bursts and is stopped. */
  Map<Drill, List<Pair>> alternate(
      List<ComparedServer> sides, List<Drill> drills, int start, int repeats) {
    Map<ComparedServer, List<Burst>> bursts = new HashMap<>();
    for (ComparedServer side : sides) {
      side.start();
      bursts.put(side, alone(side, drills, start, repeats));
      side.stop();
    }
    pairsAsked += drills.size() * repeats * (1 + SPARE_RETRIES);
    Iterator<Burst> mine = requireNonNull(bursts.get(candidate)).iterator();
    Iterator<Burst> theirs = requireNonNull(bursts.get(reference)).iterator();
    Map<Drill, List<Pair>> measured = new LinkedHashMap<>();
    for (Drill drill : drills) {
      measured.put(
          drill,
          Stream.generate(() -> new Pair(mine.next(), theirs.next())).limit(repeats).toList());
    }
    return measured;
  }

  private List<Burst> alone(ComparedServer side, List<Drill> drills, int start, int repeats) {
    List<Burst> bursts = new ArrayList<>();
    for (Drill drill : drills) {
      prepare(side, drill, start);
      for (int repeat = 0; repeat < repeats; repeat++) {
        int number = pairsAsked + bursts.size() * (1 + SPARE_RETRIES);
        Optional<Burst> burst = Optional.empty();
        for (int retries = 0; burst.isEmpty(); retries++) {
          burst = burst(side, drill, number + retries, retries < SPARE_RETRIES);
        }
        bursts.add(burst.get());
      }
    }
    return bursts;
  }

  private static void prepare(ComparedServer side, Drill drill, int start) {
    side.awake(
        () -> {
          drill.prepare(side, start);
          return drill;
        });
  }

  private static Optional<Burst> burst(
      ComparedServer side, Drill drill, int pair, boolean mayRetry) {
    Burst burst = side.awake(() -> side.burst(drill.ask(side, pair)));
    return Unverified.accept(burst, side, drill.cells().get(0), mayRetry)
        ? Optional.of(burst)
        : Optional.empty();
  }
}
