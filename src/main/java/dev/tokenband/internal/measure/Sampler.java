package dev.tokenband.internal.measure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.host.telemetry.Span;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.measure.load.LoadPattern;
import dev.tokenband.internal.measure.load.LoadReport;
import dev.tokenband.internal.measure.load.LoadTarget;
import dev.tokenband.internal.measure.load.Occupancy;
import dev.tokenband.internal.measure.metric.Distribution;
import dev.tokenband.internal.measure.metric.LostRequest;
import dev.tokenband.internal.measure.metric.MetricRecorder;
import dev.tokenband.internal.measure.metric.MetricRecorders;
import dev.tokenband.internal.measure.metric.ProcessRecorders;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.metric.SloTally;
import dev.tokenband.internal.measure.metric.TimeWindow;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.ServerCounters;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes one sample: it runs a scenario under a load, verifies the responses and feeds them to the
 * metric recorders. Nothing is measured in any other way.
 *
 * <p>Making it, {@link #run} and {@link #finish} are separate steps, because a comparison runs only
 * the middle one on both servers at once.
 */
public final class Sampler implements LoadTarget {
  private final InferenceClient client;
  private final Experiment experiment;
  private final Scenario scenario;
  private final int number;
  private final IntSupplier serials;
  private final Progress progress;
  private final Map<Cell, MetricRecorder> recorders = new LinkedHashMap<>();
  private final Map<Cell, Focus> views;
  private final Deque<Script> ready = new ArrayDeque<>();
  private final IntSummaryStatistics answerLengths = new IntSummaryStatistics();
  private final SloTally tally;
  private ResponseVerifier verifier;
  private SampleClock clock = SampleClock.REAL;
  private LoadReport report = LoadReport.NOTHING;
  private volatile @Nullable Span span;
  private @Nullable TokenbandException failure;
  private Optional<ServerCounters> countersBefore = Optional.empty();
  private int scripts;
  private int requests;
  private long drafted;
  private long accepted;

  /** Makes the first scripts. {@code number} counts the experiment's samples from 0. */
  public Sampler(
      InferenceClient client,
      Experiment experiment,
      int number,
      IntSupplier serials,
      Progress progress) {
    this.client = client;
    this.experiment = experiment;
    scenario = experiment.scenario().forSample();
    this.number = number;
    this.serials = serials;
    this.progress = progress;
    // A request that is delivered late must count against an SLO, and not be left out.
    verifier =
        new ResponseVerifier(client, experiment, experiment.metrics().contains(Metric.GOODPUT));
    LoadPattern load = experiment.load();
    views = experiment.views();
    for (Cell cell : views.keySet()) {
      Metric metric = cell.metric();
      recorders.put(
          cell,
          load.rate() == null
              ? MetricRecorders.create(metric, load.overlapping(), load.streams())
              : MetricRecorders.createScheduled(metric));
    }
    tally = new SloTally(experiment.slo());
    recorders.replace(experiment.cell(Metric.GOODPUT), tally);
    while (ready.size() < load.scriptsAhead()) {
      ready.add(makeScript());
    }
  }

  /**
   * Counts a response also where it took longer than the server says. A comparison must: a server
   * that is slow to send is slow for its clients.
   */
  public Sampler acceptingLateDelivery() {
    verifier = new ResponseVerifier(client, experiment, true);
    return this;
  }

  /**
   * Reads the sensors from now until {@link #finish}. With {@code idlesAfter}, that step waits for
   * the idle server's figures, if any are wanted.
   */
  public Sampler meteredBy(
      Telemetry telemetry, String label, RunningServer server, boolean idlesAfter) {
    Span begun = telemetry.begin(label);
    span = begun;
    ProcessRecorders.create(experiment.metrics(), server, begun, experiment.samples(), idlesAfter)
        .forEach((metric, recorder) -> recorders.put(experiment.cell(metric), recorder));
    return this;
  }

  /** Sends the requests. A failed one ends the sample, and is kept in it. */
  public Sampler run(SampleClock timing) {
    clock = timing;
    countersBefore = client.counters();
    try {
      report = experiment.load().run(this);
    } catch (TokenbandException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      failure = e;
    }
    return this;
  }

  /** Ends the verification, which may send untimed requests. */
  public Sample finish() {
    scenario.endSample();
    Span.Result metered = span == null ? null : span.end();
    ServerCounters counted = countedByServer();
    recorders.values().forEach(recorder -> recorder.counted(counted));
    Sample.Checked checked = failure == null ? verifier.checkOneFully() : null;
    Occupancy occupancy = report.occupancy();
    Map<Cell, Distribution> figures = new LinkedHashMap<>();
    recorders.forEach(
        (cell, recorder) ->
            recorder
                .finish(metered == null ? Usage.UNKNOWN : metered.usage())
                .ifPresent(values -> figures.put(cell, values)));
    for (Distribution values : figures.values()) {
      values
          .withCaveat(checked == null ? null : checked.verification().caveat())
          .withCaveat(occupancy == null ? null : occupancy.queueing().orElse(null))
          .withCaveat(verifier.mistimedCaveat())
          .withCaveat(unsentRows())
          .withCaveat(
              counted.preemptions() > 0
                  ? "the server ran out of KV cache and preempted requests ("
                      + counted.preemptions()
                      + " in all)"
                  : null);
    }
    return new Sample(
        figures,
        doubt().orElse(null),
        requests,
        answerLengths.getAverage(),
        drafted > 0 ? drafted : counted.drafted(),
        drafted > 0 ? accepted : counted.accepted(),
        checked,
        report,
        tally,
        metered,
        failure);
  }

  /** A window begins at the top of a request file, and may close before its end. */
  private @Nullable String unsentRows() {
    return scripts < scriptsPerSample()
        ? "a window reaches only the first %s of the %s rows; raise windowSeconds to send them all"
            .formatted(scripts, scriptsPerSample())
        : null;
  }

  private ServerCounters countedByServer() {
    return countersBefore
        .flatMap(before -> client.counters().map(now -> now.since(before)))
        .orElse(ServerCounters.NONE);
  }

  /** The deepest cause first: a busy client spoils the clock, and a bad clock the occupancy. */
  private Optional<Doubt> doubt() {
    Optional<Doubt> ofLoad = Optional.ofNullable(report.doubt());
    return Optional.ofNullable(failure)
        .map(e -> new Doubt(Doubt.Reason.REQUEST_FAILED, String.valueOf(e.getMessage())))
        .or(verifier::wrongAnswer)
        .or(() -> ofLoad.filter(doubt -> doubt.reason() != Doubt.Reason.UNDERFILLED))
        .or(verifier::clockDoubt)
        .or(
            () ->
                scenario
                    .lighterThanTheWhole()
                    .map(why -> new Doubt(Doubt.Reason.UNREPRESENTATIVE, why)))
        .or(() -> ofLoad);
  }

  private Script makeScript() {
    ScriptId id =
        new ScriptId(number, scripts++, serials.getAsInt(), experiment.load().overlapping());
    return scenario.script(client, id);
  }

  @Override
  public Script nextScript() {
    return ready.isEmpty() ? makeScript() : ready.remove();
  }

  @Override
  public int scriptsPerSample() {
    return experiment.scenario().scriptsPerSample();
  }

  @Override
  public void accept(RequestRecord stamped, TimeWindow counted) {
    // The server's own timings are in real time, so verification comes before the conversion.
    RequestRecord record = stamped.on(clock, verifier.check(stamped));
    drafted += requireNonNullElse(record.response().report().draftTokens(), 0);
    accepted += requireNonNullElse(record.response().report().draftAccepted(), 0);
    if (sound()) {
      answerLengths.accept(record.response().lastTokens());
      requests += record.nanosInFlight(counted) > 0 ? 1 : 0;
      recorders.forEach(
          (cell, recorder) ->
              requireNonNull(views.get(cell))
                  .view()
                  .apply(record)
                  .ifPresent(seen -> recorder.add(seen, counted)));
    }
  }

  @Override
  public void lose(LostRequest request, TimeWindow counted) {
    recorders.values().forEach(recorder -> recorder.lose(request, counted));
  }

  @Override
  public int sampleNumber() {
    return number;
  }

  @Override
  public Slo slo() {
    return experiment.slo();
  }

  @Override
  public boolean sound() {
    return verifier.wrongAnswer().isEmpty();
  }

  @Override
  public void decodingBegan() {
    Span metering = span;
    if (metering != null) {
      metering.firstToken();
    }
  }

  @Override
  public InferenceClient client() {
    return client;
  }

  @Override
  public SampleClock clock() {
    return clock;
  }

  @Override
  public Progress progress() {
    return progress;
  }
}
