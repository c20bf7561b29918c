package dev.tokenband.internal.run.cause;

import dev.tokenband.internal.core.stats.Gap;
import dev.tokenband.internal.core.stats.Levels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** A line of builds whose starts are drawn at random, behind the comparison of its ends. */
final class DrawnBuilds {
  static final double LIMIT = -Math.log(0.95);
  private static final int STARTS_OF_A_FAILURE = 4;

  final Levels<Integer> levels = new Levels<>();
  final List<Integer> started = new ArrayList<>();
  IntPredicate broken = build -> false;

  private final int count;
  private final IntToDoubleFunction cost;
  private final IntToDoubleFunction noise;

  /** {@code noise} is given the number of the load. */
  DrawnBuilds(int count, IntToDoubleFunction cost, IntToDoubleFunction noise) {
    this.count = count;
    this.cost = cost;
    this.noise = noise;
  }

  private double draw(int build) {
    started.add(build);
    double drawn = cost.applyAsDouble(build) + noise.applyAsDouble(started.size());
    levels.add(build, drawn);
    return drawn;
  }

  StepSearch.Found search() {
    List<Double> rounds = new ArrayList<>();
    // A comparison goes on until the loss is sure.
    while (rounds.size() < STARTS_OF_A_FAILURE
        || (Gap.of(rounds).low(0.005) <= 0 && rounds.size() < 40)) {
      rounds.add(rounds.size() % 2 == 0 ? draw(count - 1) - draw(0) : -draw(0) + draw(count - 1));
    }
    return new StepSearch<>(levels, this::start, LIMIT)
        .find(IntStream.range(0, count).boxed().toList(), Gap.of(rounds));
  }

  double trueGap(StepSearch.Step step) {
    return cost.applyAsDouble(step.after()) - cost.applyAsDouble(step.before());
  }

  private boolean start(int build) {
    if (broken.test(build)) {
      started.add(build);
      return false;
    }
    draw(build);
    return true;
  }
}
