package dev.tokenband.internal.measure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.host.telemetry.Span;
import dev.tokenband.internal.measure.load.Occupancy;
import dev.tokenband.internal.measure.metric.Distribution;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Recount;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.support.Numbers;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns samples into the rows that a receipt stores. */
final class SampleRows {
  private SampleRows() {}

  private static String kind(Experiment experiment) {
    return experiment.purpose().name().toLowerCase(Locale.ROOT);
  }

  static RawRow raw(int number, Experiment experiment, Sample.Checked checked) {
    Request request = checked.record().request();
    Response response = checked.record().response();
    boolean timed = response.chunks() > 0;
    boolean fromUsersFile = request.origin() != null;
    return new RawRow(
        1,
        number,
        kind(experiment),
        experiment.scenario().context(),
        request.prompt().sha256(),
        request.cached(),
        request.tokens(),
        response.chunks(),
        response.firstTokens(),
        response.lastTokens(),
        timed ? response.ttftMs() : null,
        timed ? response.decodeMs() : null,
        response.report(),
        fromUsersFile ? List.of() : response.ids(),
        fromUsersFile ? "" : response.text(),
        checked.verification().withheld().orElse(null));
  }

  /** {@code repeated} says that another run is taken in this one's place. */
  static Run run(
      int number,
      int repeat,
      Experiment experiment,
      Sample sample,
      boolean repeated,
      InferenceClient client) {
    RequestRecord record = requireNonNull(sample.checked()).record();
    Span.Result metered = requireNonNull(sample.metered());
    ServerReport report = record.response().report();
    Doubt doubt = sample.doubt();
    boolean decodes = experiment.purpose() == Experiment.Purpose.DECODE;
    boolean prefilled = doubt == null && !record.request().cached();
    // A run of many requests shows their medians. Its counts are those of the one checked fully.
    boolean many = sample.requests() > 1;
    Double prefill = prefilled ? record.promptTokens() * 1000.0 / record.response().ttftMs() : null;
    Double ttft = prefilled ? record.response().ttftMs() : null;
    Double rate = orNull(sample.median(Metric.DECODE));
    String decode = rate == null ? "not measured" : Numbers.fixed(rate, 2) + " tok/s";
    Optional<Recount> recount = decodes ? client.recount(record.response()) : Optional.empty();
    int context = experiment.scenario().context();
    boolean byTotals = report.draftTokens() == null && sample.drafted() > 0;
    Distribution followUps = sample.figures().get(Metric.FOLLOW_UP_TTFT_MS);
    return new Run(
        number,
        repeat,
        kind(experiment),
        shortName(context),
        context,
        record.promptTokens(),
        record.request().prompt().sha256(),
        doubt != null && doubt.reason() == Doubt.Reason.IDENTITY ? doubt.detail() : Run.OK,
        repeated ? Run.DISTURBED : doubt == null ? Run.OK : Run.WITHHELD,
        doubt == null
            ? decode + (many ? ", median of " + sample.requests() + " requests" : "")
            : doubt.text(),
        rate,
        many ? orNull(sample.median(Metric.PREFILL)) : prefill,
        many ? orNull(sample.median(Metric.TTFT_MS)) : ttft,
        requireNonNullElse(report.outputTokens(), record.response().lastTokens()),
        recount.map(Recount::tokens).orElse(null),
        recount.map(Recount::by).orElse(null),
        report.prefillMs(),
        report.decodeMs(),
        byTotals ? Integer.valueOf((int) sample.drafted()) : report.draftTokens(),
        byTotals ? Integer.valueOf((int) sample.accepted()) : report.draftAccepted(),
        metered.startedS(),
        metered.firstTokenS(),
        metered.endedS(),
        metered.usage(),
        doubt != null && sample.hasClockDoubt() ? doubt.detail() : metered.disturbance(),
        doubt == null && followUps != null ? followUps.turns() : null);
  }

  /** A withheld window keeps its counts, and no speed. */
  static Load window(
      Experiment experiment,
      Sample sample,
      OptionalDouble prefill,
      Collection<Double> percentiles,
      String countSource) {
    Occupancy occupancy = sample.load().occupancy();
    Doubt doubt = sample.doubt();
    Distribution aggregate = sample.figures().get(Metric.AGGREGATE_DECODE);
    double seconds = occupancy == null ? 0 : occupancy.seconds();
    Function<Metric, Map<String, Double>> latencies =
        metric -> {
          Distribution values = sample.figures().get(metric);
          return doubt != null || values == null ? Map.of() : values.percentiles(percentiles);
        };
    return new Load(
        experiment.scenario().context(),
        experiment.load().streams(),
        seconds,
        aggregate == null || aggregate.count() == 0 ? 0 : Math.round(aggregate.mean() * seconds),
        orNull(sample.median(Metric.AGGREGATE_DECODE)),
        orNull(sample.median(Metric.DECODE)),
        doubt == null ? orNull(prefill) : null,
        occupancy == null ? 0 : occupancy.effective(),
        occupancy != null && occupancy.underfilled(),
        occupancy != null && occupancy.capacityLimited(),
        sample.requests(),
        sample.failure() == null ? 0 : 1,
        sample.drafted(),
        sample.accepted(),
        countSource,
        latencies.apply(Metric.TTFT_MS),
        latencies.apply(Metric.TPOT_MS),
        latencies.apply(Metric.ITL_MS),
        requireNonNull(sample.metered()).usage(),
        doubt == null ? null : doubt.text());
  }

  private static @Nullable Double orNull(OptionalDouble value) {
    return value.isPresent() ? value.getAsDouble() : null;
  }

  /** 4038 and 4096 are both 4K; 128037 and 131072 are both 128K. */
  static String shortName(int context) {
    if (context < 1000) {
      return String.valueOf(context);
    }
    return (context % 1024 == 0 ? context / 1024 : Math.round(context / 1000.0)) + "K";
  }
}
