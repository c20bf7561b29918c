package dev.tokenband.internal.measure.metric;

import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.result.Attainment;
import dev.tokenband.internal.core.result.Usage;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Holds each request against the SLO. Its figure is the goodput. */
public final class SloTally implements MetricRecorder {

  private final Slo slo;
  private final RequestRateRecorder goodput;
  private final MissRuns runs = new MissRuns();
  private long requests;
  private long met;
  private long lost;
  private long answerTokens;
  private long askedTokens;
  private long overTtft;
  private long overTpot;
  private long overLatency;
  private @Nullable String firstLoss;

  public SloTally(Slo slo) {
    this.slo = slo;
    goodput = new RequestRateRecorder(record -> strain(slo, record) <= 1, true);
  }

  /** The largest share of a limit that it took. */
  private static double strain(Slo slo, RequestRecord record) {
    return DoubleStream.of(
            record.ttftMs() / slo.ttftMs(),
            tpotMs(record) / slo.tpotMs(),
            record.latencyMs() / slo.latencyMs())
        .filter(share -> !Double.isNaN(share))
        .max()
        .orElse(0);
  }

  /** An answer of one chunk kept nobody waiting after its first token. */
  private static double tpotMs(RequestRecord record) {
    return 1000 / record.response().decodeRate().orElse(Double.POSITIVE_INFINITY);
  }

  @Override
  public void add(RequestRecord record, TimeWindow window) {
    goodput.add(record, window);
    boolean counts =
        record.scheduled().isPresent()
            ? window.holds(record.scheduledNanos())
            : record.nanosInFlight(window) > 0;
    if (counts) {
      double strain = strain(slo, record);
      requests++;
      met += strain <= 1 ? 1 : 0;
      answerTokens += record.response().lastTokens();
      askedTokens += record.request().tokens();
      overTtft += record.ttftMs() > slo.ttftMs() ? 1 : 0;
      overTpot += tpotMs(record) > slo.tpotMs() ? 1 : 0;
      overLatency += record.latencyMs() > slo.latencyMs() ? 1 : 0;
      runs.add(strain, record.latencyMs() * 1e6 / window.nanos());
    }
  }

  @Override
  public void lose(LostRequest request, TimeWindow window) {
    goodput.lose(request, window);
    if (window.holds(request.scheduledNanos())) {
      requests++;
      lost++;
      runs.add(Double.POSITIVE_INFINITY, 0);
      firstLoss = firstLoss == null ? request.why() : firstLoss;
    }
  }

  @Override
  public Optional<Distribution> finish(Usage usage) {
    return goodput.finish(usage);
  }

  /** Adds the counts of a later sample. */
  public void addAll(SloTally later) {
    requests += later.requests;
    met += later.met;
    lost += later.lost;
    answerTokens += later.answerTokens;
    askedTokens += later.askedTokens;
    overTtft += later.overTtft;
    overTpot += later.overTpot;
    overLatency += later.overLatency;
    runs.addAll(later.runs);
    firstLoss = firstLoss == null ? later.firstLoss : firstLoss;
  }

  public Attainment attainment(@Nullable String overload, @Nullable Double senderLateMs) {
    return new Attainment(
        requests,
        met,
        lost,
        overTtft,
        overTpot,
        overLatency,
        runs.independentRequests(),
        overload,
        firstLoss,
        senderLateMs,
        askedTokens == 0 ? null : (double) answerTokens / (requests - lost),
        askedTokens == 0 ? null : (double) askedTokens / (requests - lost));
  }
}
