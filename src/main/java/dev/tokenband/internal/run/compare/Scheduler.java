package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.stats.CellEvidence;
import dev.tokenband.internal.core.stats.Forecast;
import dev.tokenband.internal.core.stats.PairedCosts;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Samples;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses the next start, until the evidence decides or the time is up. */
final class Scheduler {
  /**
   * Samples that scatter by less than this share of the change to catch gain little from pairing.
   */
  private static final double STEADY_SPREAD = 0.25;

  private static final double PROGRESS_EVERY_SECONDS = 5;

  private final ComparisonSetup setup;
  private final Contestants servers;
  private final StartRecord record;
  private final Scorecard scorecard;
  private final TimeBudget budget;
  private final Progress progress;
  private boolean together;
  private @Nullable String whyApart;
  private @Nullable Side lastFirst;
  private double loadSeconds;
  private double progressDueAt;

  enum Ending {
    DECIDED,
    /** The caller saw no use in going on. */
    GIVEN_UP,
    OUT_OF_TIME
  }

  Scheduler(
      ComparisonSetup setup,
      Contestants servers,
      StartRecord record,
      TimeBudget budget,
      Progress progress) {
    this.setup = setup;
    this.servers = servers;
    this.record = record;
    this.budget = budget;
    this.progress = progress;
    scorecard = new Scorecard(setup, record);
    whyApart = setup.whyNeverTogether().orElse(null);
    together = whyApart == null && record.all().allMatch(MeasuredStart::together);
  }

  /** Every run completes a round, so that even short ones add up. */
  Ending run(Predicate<Scorecard> hopeless) {
    scorecard.update(together, 0);
    while (isOpen()) {
      int rounds = record.rounds();
      try {
        measureFrom(nextSide());
      } finally {
        servers.stop();
      }
      scorecard.update(together, loadSeconds);
      scorecard.requireLikeWork();
      if (record.rounds() > rounds) {
        budget.roundEnded();
        if (isOpen() && hopeless.test(scorecard)) {
          return Ending.GIVEN_UP;
        }
        if (isOpen() && isOutOfTime()) {
          return Ending.OUT_OF_TIME;
        }
        tellProgress();
      }
    }
    return Ending.DECIDED;
  }

  /** The speed of wrong answers is of no interest. */
  private boolean isOpen() {
    return !scorecard.open().isEmpty()
        && record.answers().filter(found -> found.settled() && found.failed()).isEmpty();
  }

  /**
   * A B B A A B, so that a steady drift cancels. A run opens with the server under test, which its
   * test has started.
   */
  private Side nextSide() {
    int lead = record.of(Side.CANDIDATE).size() - record.of(Side.REFERENCE).size();
    if (lastFirst == null || lead < 0) {
      lastFirst = Side.CANDIDATE;
    } else if (lead > 0) {
      lastFirst = Side.REFERENCE;
    } else if (together) {
      lastFirst = lastFirst.other();
    }
    return lastFirst;
  }

  private void measureFrom(Side first) {
    Contestants.Ready ready = servers.start(first);
    loadSeconds = ready.loadSeconds();
    forgetIfChanged(first, ready.setup());
    scorecard.update(together, loadSeconds);

    MeasuredStart alone = null;
    if (together && record.isEmpty() && scorecard.loadsAreDear() && setup.attached().isEmpty()) {
      // Trying whether both fit can waste a load. That is worth it only against noise.
      alone = measureAlone(first);
      together = isNoisy(alone);
    }
    if (together) {
      Optional<String> obstacle = servers.startBeside(first);
      if (obstacle.isEmpty()) {
        measureTogether(first);
        return;
      }
      separate(obstacle.get());
    }
    if (alone != null || servers.isUp(first)) {
      keep(List.of(alone != null ? alone : measureAlone(first)));
    }
  }

  /** Answers come after a start's timed work, so that they cannot warm, wear or fill the server. */
  private void keep(List<MeasuredStart> starts) {
    AnswerRecord found =
        record.answers().filter(AnswerRecord::settled).isPresent()
            ? null
            : servers.compareAnswers().orElse(null);
    record.add(starts.stream().map(start -> start.with(found)).toList());
  }

  private MeasuredStart measureAlone(Side side) {
    return servers.measureAlone(side, record.of(side).size(), work(false));
  }

  private void measureTogether(Side first) {
    List<MeasuredStart> both = servers.measureTogether(record.rounds(), work(true));
    if (!servers.stillFit()) {
      separate("both servers grew until they no longer fit in memory");
      return;
    }
    both.stream()
        .filter(start -> start.side() != first)
        .forEach(start -> forgetIfChanged(start.side(), start.setup()));
    keep(both);
  }

  private List<Assignment> work(boolean inPairs) {
    return new RoundPlan(setup, record, scorecard.open(), inPairs).assignments(2 * loadSeconds);
  }

  private void forgetIfChanged(Side side, Setup now) {
    List<String> changes = record.changesIn(side, now);
    if (!changes.isEmpty()) {
      progress.say("The comparison starts over, since a server has changed: " + changes.get(0));
      forget();
    }
  }

  /** What was measured side by side may have been crowded, so it is dropped. */
  private void separate(String reason) {
    together = false;
    whyApart = reason;
    forget();
  }

  private void forget() {
    record.clear();
    servers.forgetAnswers();
    scorecard.update(together, loadSeconds);
  }

  /**
   * By the median step from one sample to the next, which a few stalls do not move. Half of the
   * figures must show it, since one of many will on any machine.
   */
  private boolean isNoisy(MeasuredStart start) {
    int noisy = 0;
    int steady = 0;
    for (MeasuredStart.InCell measured : start.cells()) {
      List<Double> samples = measured.figures().samples();
      List<Double> steps =
          IntStream.range(1, samples.size())
              .mapToObj(
                  i ->
                      Math.abs(
                          PairedCosts.logRatio(
                              measured.cell().metric(), samples.get(i), samples.get(i - 1))))
              .toList();
      if (steps.isEmpty()) {
        continue;
      }
      if (Samples.median(steps) > STEADY_SPREAD * setup.question(measured.cell()).size()) {
        noisy++;
      } else {
        steady++;
      }
    }
    return noisy > 0 && noisy >= steady;
  }

  /** Also when even the least that a verdict needs would not begin in time. */
  private boolean isOutOfTime() {
    List<CellEvidence> open = scorecard.open();
    boolean mayFail = open.stream().anyMatch(CellEvidence::looksSlower);
    IntStream needs = open.stream().mapToInt(cell -> cell.leastMoreStarts(mayFail));
    int rounds = (mayFail ? needs.min() : needs.max()).orElseThrow();
    double loading =
        Stream.of(Side.values())
            .mapToDouble(
                side ->
                    record.of(side).stream()
                        .mapToDouble(MeasuredStart::loadSeconds)
                        .min()
                        .orElseThrow())
            .sum();
    double requests =
        mayFail ? 0 : new RoundPlan(setup, record, open, together).secondsOfMissingRequests();
    return budget.isSpent(scorecard.loadsAreDear())
        || budget.endsWithin((rounds - 1) * (loading + requests / rounds));
  }

  private void tellProgress() {
    int more = Forecast.moreStarts(scorecard.open().stream().map(CellEvidence::forecast).toList());
    if (more > 0 && budget.elapsed() >= progressDueAt) {
      progressDueAt = budget.elapsed() + PROGRESS_EVERY_SECONDS;
      progress.forecast(
          "Comparing with %s: %s in %s"
              .formatted(
                  setup.against(),
                  Numbers.count(record.rounds(), "round"),
                  Numbers.duration(budget.elapsed())),
          more * budget.secondsPerRound());
    }
  }

  Scorecard scorecard() {
    return scorecard;
  }

  /** Empty where they were up together, or were kept apart by choice. */
  Optional<String> whyApart() {
    return Optional.ofNullable(whyApart);
  }
}
