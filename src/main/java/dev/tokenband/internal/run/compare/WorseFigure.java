package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.judge.ComparedCell;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.stats.Estimate;
import dev.tokenband.internal.core.stats.Gap;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.core.stats.PairedCosts;
import dev.tokenband.internal.core.stats.Standing;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The worst figure of a comparison, with only the work that gives it. Where the comparison had both
 * servers up, each start is paired with the reference again, since that cancels the machine's noise
 * and loads are cheap. Otherwise a start stands alone.
 */
final class WorseFigure implements Symptom {
  private final ComparisonSetup compared;
  private final StartRecord record;
  private final ComparedCell worst;
  private final Cell cell;
  private final MemoryBudget memory;
  private final Function<ServerPlan, ServerHandle> starter;
  private final Supplier<ServerHandle> reference;
  private final Progress progress;
  private final boolean paired;
  private final List<Experiment> experiments;
  private final Map<ServerPlan, ServerPair> pairs = new HashMap<>();

  WorseFigure(
      ComparisonSetup compared,
      StartRecord record,
      ComparedCell worst,
      MemoryBudget memory,
      Function<ServerPlan, ServerHandle> starter,
      Supplier<ServerHandle> reference,
      Progress progress) {
    this.compared = compared;
    this.record = record;
    this.worst = worst;
    this.memory = memory;
    this.starter = starter;
    this.reference = reference;
    this.progress = progress;
    cell = worst.standing().cell();
    paired = record.all().allMatch(MeasuredStart::together);
    Experiment own =
        compared.experiments().stream()
            .filter(each -> each.cells().contains(cell))
            .findFirst()
            .orElseThrow();
    experiments =
        own.scenario().dependsOnEarlierWork()
            ? compared.experiments().subList(0, compared.experiments().indexOf(own) + 1)
            : List.of(own);
  }

  @Override
  public String subject() {
    return worst.subject();
  }

  @Override
  public Optional<Standing> standing() {
    return Optional.of(worst.standing());
  }

  @Override
  public Gap loss() {
    return Gap.of(
        worst.standing().perStart().stream()
            .map(slowdown -> Estimate.logRatio(cell.metric(), slowdown))
            .toList());
  }

  @Override
  public double limit() {
    return Estimate.logRatio(cell.metric(), Math.min(0.99, worst.standing().question().size()));
  }

  @Override
  public double figure(double cost) {
    return worst.reference() * Math.exp(cell.metric().higherIsBetter() ? -cost : cost);
  }

  @Override
  public List<Symptom.Reading> startsOf(Side side) {
    if (paired && side == Side.REFERENCE) {
      return List.of();
    }
    return IntStream.range(0, record.rounds())
        .mapToObj(
            round ->
                reading(
                    record.of(side).get(round),
                    paired ? record.of(Side.REFERENCE).get(round) : null))
        .flatMap(Optional::stream)
        .toList();
  }

  /**
   * What a process has used depends on all its work, and a part of a check-up ran behind others.
   */
  @Override
  public boolean repeatsTheComparison() {
    return paired || (cell.part() == null && !MetricTraits.of(cell.metric()).fromSensor());
  }

  @Override
  public Symptom.Reading read(ServerPlan server) {
    ServerPair pair = pairs.computeIfAbsent(server, this::pairWith);
    // The duration of a first load may not count.
    return once(pair).or(() -> once(pair)).orElseThrow();
  }

  private ServerPair pairWith(ServerPlan server) {
    ComparisonSetup setup =
        new ComparisonSetup(
            () -> starter.apply(server),
            reference,
            compared.against(),
            experiments,
            compared.questions(),
            0,
            0,
            Set.of(),
            compared.sameAddress(),
            compared.sameOutputExpected(),
            compared.folder());
    return new ServerPair(
        setup,
        memory,
        new ComparisonNotes(),
        new TimeBudget(setup, memory.host()::seconds, 0),
        null,
        progress);
  }

  private Optional<Symptom.Reading> once(ServerPair pair) {
    int round = pair.of(Side.CANDIDATE).loads();
    try {
      pair.start(Side.CANDIDATE);
      if (paired && pair.startBeside(Side.CANDIDATE).isEmpty()) {
        List<MeasuredStart> both = pair.measureTogether(round, work());
        return reading(both.get(0), both.get(1));
      }
      if (!pair.isUp(Side.CANDIDATE)) {
        pair.start(Side.CANDIDATE);
      }
      MeasuredStart alone = pair.measureAlone(Side.CANDIDATE, round, work());
      if (!paired) {
        return reading(alone, null);
      }
      pair.stop();
      pair.start(Side.REFERENCE);
      return reading(alone, pair.measureAlone(Side.REFERENCE, round, work()));
    } catch (UnusableSample e) {
      throw new TokenbandException(String.valueOf(e.getMessage()), e);
    } finally {
      pair.stop();
    }
  }

  /** As many samples as the comparison last found worth a start. */
  private List<Assignment> work() {
    return IntStream.range(0, experiments.size())
        .mapToObj(
            index -> {
              Cell first =
                  index == experiments.size() - 1 ? cell : experiments.get(index).cells().get(0);
              int samples =
                  record.of(Side.REFERENCE).stream()
                      .flatMap(start -> start.in(first).stream())
                      .reduce((earlier, later) -> later)
                      .map(last -> last.figures().samples().size())
                      .orElse(1);
              return new Assignment(index, samples, 0, 0);
            })
        .toList();
  }

  /** {@code beside} is the reference's start of the same moment, if there is one. */
  private Optional<Symptom.Reading> reading(MeasuredStart start, @Nullable MeasuredStart beside) {
    Optional<Double> base = beside == null ? Optional.of(worst.reference()) : figureOf(beside);
    return figureOf(start)
        .flatMap(
            figure ->
                base.map(
                    other ->
                        new Symptom.Reading(
                            PairedCosts.logRatio(cell.metric(), figure, other), start.setup())));
  }

  private Optional<Double> figureOf(MeasuredStart start) {
    return start.in(cell).map(measured -> measured.figures().figure(cell.metric()));
  }
}
