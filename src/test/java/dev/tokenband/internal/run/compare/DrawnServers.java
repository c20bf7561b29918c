package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.stats.StartFigures;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/**
 * Two servers whose times are drawn at random, on a clock of their own, for thousands of whole
 * comparisons.
 */
final class DrawnServers implements Contestants {
  private static final Setup SETUP =
      new Setup(
          null,
          null,
          new Setup.Model("m", null, null, null, null),
          List.of(),
          List.of(),
          Map.of(),
          ServerFacts.UNKNOWN,
          null,
          List.of());

  /** Gives, for each start, the factor on each of the candidate's requests in the last cell. */
  interface Fault extends Function<SplittableRandom, DoubleSupplier> {}

  /** What a load and a request take, and whether two servers fit. */
  enum Size {
    SMALL(0.1, 0.15, true),
    SMALL_ON_ONE_PORT(0.1, 0.15, false),
    LARGE(20, 3.4, false),
    LARGE_THAT_FITS_TWICE(20, 3.4, true);

    final double loadSeconds;
    final double requestSeconds;
    final boolean fitsTwice;

    Size(double loadSeconds, double requestSeconds, boolean fitsTwice) {
      this.loadSeconds = loadSeconds;
      this.requestSeconds = requestSeconds;
      this.fitsTwice = fitsTwice;
    }
  }

  private final ComparisonSetup setup;
  private final Size size;
  private final Noise noise;
  private final Fault fault;
  private final SplittableRandom random;
  private final Set<Side> up = EnumSet.noneOf(Side.class);
  double seconds;
  int loads;

  /** A factor on both servers, as when a comparison goes on the next day. */
  double weather = 1;

  /** The load that never ends, as if the test were killed in it. */
  int killedAtLoad = -1;

  static final class Killed extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  DrawnServers(
      ComparisonSetup setup, Size size, Noise noise, Fault fault, SplittableRandom random) {
    this.setup = setup;
    this.size = size;
    this.noise = noise;
    this.fault = fault;
    this.random = random;
  }

  @Override
  public Contestants.Ready start(Side side) {
    if (++loads == killedAtLoad) {
      throw new Killed();
    }
    up.add(side);
    seconds += size.loadSeconds;
    return new Contestants.Ready(SETUP, size.loadSeconds);
  }

  @Override
  public Optional<String> startBeside(Side first) {
    if (!size.fitsTwice) {
      return Optional.of("they do not fit");
    }
    start(first.other());
    return Optional.empty();
  }

  @Override
  public boolean isUp(Side side) {
    return up.contains(side);
  }

  @Override
  public MeasuredStart measureAlone(Side side, int round, List<Assignment> work) {
    return measure(side, work, Comparison.ALTERNATING, cell -> pair -> 0);
  }

  @Override
  public List<MeasuredStart> measureTogether(int round, List<Assignment> work) {
    Map<Cell, IntToDoubleFunction> recorded = new HashMap<>();
    return Stream.of(Side.values())
        .map(
            side ->
                measure(
                    side,
                    work,
                    Comparison.SLICED,
                    cell -> recorded.computeIfAbsent(cell, key -> noise.recordedRound(random))))
        .toList();
  }

  /** Noise only ever adds time, so a recorded pair's ratio is put on the slower side. */
  private MeasuredStart measure(
      Side side, List<Assignment> work, String mode, Function<Cell, IntToDoubleFunction> recorded) {
    List<MeasuredStart.InCell> cells = new ArrayList<>();
    double sharedLuck = noise.luck(random, loads);
    for (Assignment assignment : work) {
      Cell cell = setup.experiments().get(assignment.experiment()).cells().get(0);
      // A card's two speeds hold for all that a start does. Other luck is each figure's own, which
      // is the harder case.
      double luck = weather * (noise == Noise.TWO_SPEEDS ? sharedLuck : noise.luck(random, loads));
      DoubleSupplier slowed =
          side == Side.CANDIDATE && assignment.experiment() == setup.experiments().size() - 1
              ? fault.apply(random)
              : () -> 1;
      IntToDoubleFunction ratios = recorded.apply(cell);
      List<Double> rates = new ArrayList<>();
      while (!assignment.isMetBy(side, rates.size(), rates.size())) {
        double ratio = ratios.applyAsDouble(rates.size());
        double cost =
            luck
                * noise.sample(random, rates.size())
                * slowed.getAsDouble()
                * Math.exp(Math.max(0, side == Side.CANDIDATE ? ratio : -ratio));
        seconds += cost * size.requestSeconds;
        rates.add(40 / cost);
      }
      cells.add(
          new MeasuredStart.InCell(
              cell, new StartFigures(rates, null, rates.size(), 0), size.requestSeconds));
    }
    return new MeasuredStart(side, mode, size.loadSeconds, SETUP, cells);
  }

  @Override
  public boolean stillFit() {
    return true;
  }

  @Override
  public void stop() {
    up.clear();
  }
}
