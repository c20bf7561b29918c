package dev.tokenband.internal.frontend.builder;

import dev.tokenband.Arrivals;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.measure.load.LoadPattern;
import dev.tokenband.internal.measure.load.ScheduledArrivals;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.support.Numbers;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** Reads {@link Arrivals} into one load for each rate. */
final class ArrivalsReader {
  private static final double LEAST_BURSTINESS = 0.01;
  private static final int FEWEST_ARRIVALS = 5;

  private ArrivalsReader() {}

  /** Adds to {@code keyParts} what a baseline's key says about the load. */
  static List<LoadPattern> loads(
      Arrivals arrivals, List<Scenario> scenarios, List<String> keyParts) {
    if (!Double.isNaN(arrivals.replaySpeed())) {
      keyParts.add("replay speed " + arrivals.replaySpeed());
      return List.of(replay(arrivals, scenarios));
    }
    double[] rates =
        arrivals.value().length == 0 && arrivals.findCapacity()
            ? new double[] {1}
            : arrivals.value();
    Require.that(
        rates.length > 0,
        "@Arrivals has no rate. Give requests a second, as in @Arrivals({2, 4}), or replaySpeed or findCapacity.");
    Require.that(
        rates.length == 1 || !arrivals.findCapacity(),
        "@Arrivals findCapacity starts from one rate, but has " + rates.length + ". Keep one.");
    Require.that(
        Arrays.stream(rates).distinct().count() == rates.length,
        "@Arrivals repeats a rate. Give each one once.");
    Require.atLeast("@Arrivals windowSeconds", arrivals.windowSeconds(), 1);
    Require.that(
        arrivals.burstiness() >= LEAST_BURSTINESS,
        "@Arrivals burstiness is " + arrivals.burstiness() + ". Give 0.01 or more; 1 is Poisson.");
    for (double rate : rates) {
      requireSendable(rate);
      Require.that(
          rate * arrivals.windowSeconds() >= FEWEST_ARRIVALS,
          "@Arrivals at %s requests a second puts fewer than %s into a window. Raise windowSeconds to %s or more."
              .formatted(rate, FEWEST_ARRIVALS, (long) Math.ceil(FEWEST_ARRIVALS / rate)));
    }
    keyParts.add(
        (arrivals.findCapacity() ? "capacity from " : "arrivals ")
            + Arrays.stream(rates).sorted().boxed().toList());
    keyParts.add("window " + arrivals.windowSeconds() + " s");
    keyParts.add("burstiness " + arrivals.burstiness());
    Duration window = Duration.ofSeconds(arrivals.windowSeconds());
    return Arrays.stream(rates)
        .<LoadPattern>mapToObj(
            rate -> ScheduledArrivals.seeded(rate, window, arrivals.burstiness()))
        .toList();
  }

  private static void requireSendable(double rate) {
    Require.that(
        rate > 0 && rate <= ScheduledArrivals.HIGHEST_RATE,
        "@Arrivals comes to %s requests a second. Choose a rate above 0 and up to %s."
            .formatted(rate, Numbers.plain(ScheduledArrivals.HIGHEST_RATE)));
  }

  private static LoadPattern replay(Arrivals arrivals, List<Scenario> scenarios) {
    double speed = arrivals.replaySpeed();
    Require.that(
        speed > 0 && Double.isFinite(speed),
        "@Arrivals replaySpeed is " + speed + ". Give a positive factor; 1 is as recorded.");
    Require.that(
        arrivals.value().length == 0 && !arrivals.findCapacity() && arrivals.burstiness() == 1,
        "@Arrivals replaySpeed takes its times from a file, so rates, burstiness and findCapacity do not apply. Remove them, or replaySpeed.");
    Scenario scenario = scenarios.get(0);
    Duration span = scenario.recordedSpan().orElse(Duration.ZERO);
    Require.that(
        !span.isZero() && scenario.scriptsPerSample() > 1,
        "@Arrivals replaySpeed needs @Requests with a file whose rows have different times. Name such a file, or give a rate.");
    ScheduledArrivals load = ScheduledArrivals.replayed(scenario.scriptsPerSample(), span, speed);
    requireSendable(load.perSecond());
    return load;
  }
}
