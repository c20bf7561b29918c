package dev.tokenband.internal.run.checkup;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.Sampler;
import dev.tokenband.internal.measure.Serials;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.measure.metric.Distribution;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.server.launch.Readiness;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.http.RefusedException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds out whether one server can do a part. Only a clear refusal shows that it cannot. */
final class PartTrial {
  private static final int TRIES = 3;
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final ServerHandle server;
  private final String name;
  private final Serials serials = new Serials(-200_000, -2);

  /** {@code name} is what messages call the server. */
  PartTrial(ServerHandle server, String name) {
    this.server = server;
    this.name = name;
  }

  /** Throws if the server does not answer a plain request. */
  void open() {
    Sample sample =
        tried(
            new Experiment(
                Experiment.Purpose.WARMUP, CheckupRoom.OPENING, new OneAtATime(), List.of(), 1));
    if (sample.failure() != null) {
      throw server.server().explain(sample.failure());
    }
  }

  /**
   * Why each of those of its figures that cannot be measured here cannot.
   *
   * @throws VoidException where that stays open
   */
  Map<CheckupFigure, String> obstacles(CheckupPart part, Experiment experiment) {
    Optional<String> absence = FeatureProof.absence(part, server);
    Sample sample = part.optional() && absence.isEmpty() ? tried(experiment) : null;
    Map<CheckupFigure, String> found = new LinkedHashMap<>();
    for (Metric metric : experiment.metrics()) {
      CheckupFigure figure = new CheckupFigure(part, metric);
      absence
          .or(() -> sample == null ? sensorObstacle(figure) : obstacle(figure, sample))
          .ifPresent(why -> found.put(figure, why));
    }
    return found;
  }

  private Sample tried(Experiment experiment) {
    for (int attempt = 1; ; attempt++) {
      Sample sample =
          new Sampler(server.publicClient(), experiment, 0, serials::next, Progress.SILENT)
              .acceptingLateDelivery()
              .run(SampleClock.REAL)
              .finish();
      if (attempt == TRIES || !isTroubled(sample)) {
        return sample;
      }
      if (sample.failure() != null) {
        Readiness.pause(PAUSE.toMillis());
        // A crash is an error, not a missing feature.
        if (server.server().process().filter(process -> process.onExit().isDone()).isPresent()) {
          throw server.server().explain(sample.failure());
        }
      }
    }
  }

  private static boolean isTroubled(Sample sample) {
    Doubt doubt = sample.doubt();
    return doubt != null
        && doubt.isWrongAnswer()
        && doubt.reason() != Doubt.Reason.IDENTITY
        && !(sample.failure() instanceof RefusedException);
  }

  private Optional<String> obstacle(CheckupFigure figure, Sample sample) {
    Doubt doubt = sample.doubt();
    if (doubt != null && doubt.isWrongAnswer()) {
      String why = TextTable.oneLine(doubt.detail());
      if (isTroubled(sample)) {
        throw unsettled(figure.part(), "it went wrong " + TRIES + " times on " + name + ": " + why);
      }
      return Optional.of(why);
    }
    return FeatureProof.doubt(
            figure.part(), requireNonNull(sample.checked()).record(), server.publicClient())
        .or(
            () ->
                Optional.ofNullable(sample.figures().get(figure.metric()))
                    .flatMap(Distribution::whyEmpty));
  }

  private Optional<String> sensorObstacle(CheckupFigure figure) {
    RunningServer running = server.server();
    if (!MetricTraits.of(figure.metric()).fromSensor()) {
      return Optional.empty();
    }
    if (running.attached()) {
      return Optional.of("an attached server's process is out of reach");
    }
    if (running.process().isEmpty()) {
      throw unsettled(figure.part(), "the process of " + name + " cannot be metered");
    }
    if (figure.metric() != Metric.PEAK_VRAM_MIB) {
      return Optional.empty();
    }
    if (running.setup().facts().placement() == Placement.CPU) {
      return Optional.of("the model is on the CPU");
    }
    return Machines.gpuMemory().isEmpty()
        ? Optional.of("no GPU reports its memory")
        : Optional.empty();
  }

  private static VoidException unsettled(CheckupPart part, String why) {
    return new VoidException(
        Verdict.of(
                Outcome.VOID,
                CheckupDiagnosis.SUBJECT,
                part.title + " cannot be judged, since " + why)
            .followedBy(
                List.of("Mend that, or leave the part out with skip = \"" + part.key() + "\"."))
            .message());
  }
}
