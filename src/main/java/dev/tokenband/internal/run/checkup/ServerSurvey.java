package dev.tokenband.internal.run.checkup;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.Sampler;
import dev.tokenband.internal.measure.Serials;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.measure.metric.Distribution;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a few short requests show about one server: its speed, and what it cannot do.
 *
 * @param obstacles why a part's metric cannot be measured on it
 */
record ServerSurvey(
    double decodeTokS, double prefillTokS, int contextLimit, Map<CheckupFigure, String> obstacles) {
  // An attached server does not say how much fits.
  private static final int ASSUMED_CONTEXT = 2048;

  static ServerSurvey of(ServerHandle server, List<CheckupPart> parts) {
    Serials serials = new Serials(-200_000, -1);
    Experiment speed =
        new Experiment(
            Experiment.Purpose.DECODE,
            new FreshPrompts(CheckupSizes.SMALLEST.longPrompt(), 32),
            new OneAtATime(),
            List.of(Metric.DECODE, Metric.PREFILL),
            1);
    Sample timed = sample(server, speed, serials);
    if (timed.failure() != null) {
      throw timed.failure();
    }
    Map<CheckupFigure, String> obstacles = new LinkedHashMap<>();
    for (CheckupPart part : parts) {
      Sample tried =
          part.optional()
              ? sample(server, part.experiment(CheckupSizes.SMALLEST, 1), serials)
              : null;
      for (Metric metric : part.metrics()) {
        CheckupFigure figure = new CheckupFigure(part, metric);
        (tried == null ? lacksProcess(server, metric) : obstacle(server, figure, tried))
            .ifPresent(why -> obstacles.put(figure, why));
      }
    }
    return new ServerSurvey(
        timed.median(Metric.DECODE).orElse(0),
        timed.median(Metric.PREFILL).orElse(0),
        requireNonNullElse(server.server().setup().facts().contextPerSlot(), ASSUMED_CONTEXT),
        obstacles);
  }

  private static Sample sample(ServerHandle server, Experiment experiment, Serials serials) {
    return new Sampler(server.publicClient(), experiment, 0, serials::next, Progress.SILENT)
        .acceptingLateDelivery()
        .run(SampleClock.REAL)
        .finish();
  }

  private static Optional<String> lacksProcess(ServerHandle server, Metric metric) {
    boolean needsProcess = MetricTraits.of(metric).fromSensor();
    return needsProcess && server.server().process().isEmpty()
        ? Optional.of("the server's process is out of reach")
        : Optional.empty();
  }

  private static Optional<String> obstacle(
      ServerHandle server, CheckupFigure figure, Sample tried) {
    if (tried.failure() != null) {
      // A crash is an error, not a missing feature.
      TokenbandException explained = server.server().explain(tried.failure());
      if (server.server().process().filter(process -> process.onExit().isDone()).isPresent()) {
        throw explained;
      }
      return String.valueOf(explained.getMessage()).lines().findFirst();
    }
    Doubt doubt = tried.doubt();
    if (doubt != null) {
      return doubt.isWrongAnswer() ? Optional.of(doubt.detail()) : Optional.empty();
    }
    if (figure.part() == CheckupPart.STRUCTURED
        && !requireNonNull(tried.checked()).record().response().text().strip().startsWith("[")) {
      return Optional.of("the answer does not follow the schema");
    }
    Distribution values = tried.figures().get(figure.metric());
    return values == null || values.count() == 0
        ? Optional.ofNullable(values)
            .flatMap(Distribution::whyEmpty)
            .or(() -> Optional.of("the server gives no such figure"))
        : Optional.empty();
  }

  /** The obstacles by what they rule out: a whole part, or else one of its figures. */
  static Map<String, String> byName(Map<CheckupFigure, String> obstacles) {
    Map<String, String> named = new LinkedHashMap<>();
    obstacles.forEach(
        (figure, why) -> {
          CheckupPart part = figure.part();
          boolean whole =
              part.metrics().stream()
                  .allMatch(metric -> why.equals(obstacles.get(new CheckupFigure(part, metric))));
          named.put(part.title + (whole ? "" : " (" + figure.metric().label() + ")"), why);
        });
    return named;
  }

  /** What holds for both servers: the lower speeds, the smaller context and all obstacles. */
  ServerSurvey and(ServerSurvey other) {
    Map<CheckupFigure, String> all = new LinkedHashMap<>(obstacles);
    other.obstacles.forEach((figure, why) -> all.putIfAbsent(figure, "on the reference, " + why));
    return new ServerSurvey(
        Math.min(decodeTokS, other.decodeTokS),
        Math.min(prefillTokS, other.prefillTokS),
        Math.min(contextLimit, other.contextLimit),
        all);
  }
}
