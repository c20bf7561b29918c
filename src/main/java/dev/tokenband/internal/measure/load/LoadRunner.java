package dev.tokenband.internal.measure.load;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.host.telemetry.Span;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures sustained parallel streams, on any engine. */
public final class LoadRunner {
  private static final List<Double> USUAL_PERCENTILES = List.of(50.0, 90.0, 95.0, 99.0, 99.9);

  private final ServerHandle handle;
  private final WorkloadPlan workload;
  private final boolean mustBeQuiet;
  private final Telemetry telemetry;
  private final Progress progress;
  private final Set<Double> percentiles = new TreeSet<>(USUAL_PERCENTILES);
  private final Map<Cell, Series> prefills = new HashMap<>();
  private int serial;

  /**
   * One window, with a series for every metric.
   *
   * @param disturbance the evidence that something else used the machine during an otherwise sound
   *     window
   * @param failure the request that ended it early, if one did
   */
  public record Result(
      Load load,
      List<Series> series,
      @Nullable String disturbance,
      @Nullable TokenbandException failure) {}

  /**
   * The percentiles that {@code bands} name are kept beside the usual ones. Under {@code
   * mustBeQuiet}, a window that other load disturbed is withheld.
   */
  public LoadRunner(
      ServerHandle handle,
      WorkloadPlan workload,
      List<Band> bands,
      boolean mustBeQuiet,
      Telemetry telemetry,
      Progress progress) {
    this.handle = handle;
    this.workload = workload;
    this.mustBeQuiet = mustBeQuiet;
    this.telemetry = telemetry;
    this.progress = progress;
    bands.forEach(band -> percentiles.add(band.percentile()));
  }

  /** A prefill run, then a window of that length. No prompt is ever sent twice. */
  public Result measure(int context, int streams, Duration length) {
    InferenceClient client = handle.client();
    int prefillTokens = workload.prefillTokens() > 0 ? workload.prefillTokens() : context;
    Cell prefillCell = new Cell(Metric.PREFILL, prefillTokens, streams);
    Series prefill = prefills.get(prefillCell);
    Window window =
        new Window(
            client,
            streams,
            () -> new Request(prompt(context), workload.tokens(), false),
            progress);
    // A prompt that cannot be built is the test's mistake, and no failed request.
    prompt(context);
    prompt(prefillTokens);

    Span span = telemetry.begin("window " + context + "x" + streams);
    TokenbandException failure = null;
    try {
      if (prefill == null) {
        prefill = PrefillRun.measure(client, prefillCell, workload, () -> prompt(prefillTokens));
      }
      if (prefill.withheld() == null) {
        window.run(length, span::firstToken);
      }
    } catch (TokenbandException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      failure = e;
    }
    Span.Result used = span.end();

    String failed = failure == null ? null : "withheld (REQUEST-FAILED): " + failure.getMessage();
    if (prefill == null) {
      prefill = Series.withheld(prefillCell, requireNonNull(failed));
    }
    Optional<String> fault =
        Stream.of(failed, prefill.withheld(), window.audit().doubt().orElse(null))
            .filter(Objects::nonNull)
            .findFirst();
    // Other load can explain a late clock or restart, but no wrong answer.
    String disturbance = fault.isEmpty() ? used.disturbance() : null;
    String withheld =
        mustBeQuiet && disturbance != null
            ? "withheld (DISTURBED): " + disturbance
            : fault.or(window::withheld).orElse(null);
    if (withheld == null && workload.prefillTokens() > 0) {
      prefills.put(prefillCell, prefill);
    }
    int errors = failure == null ? 0 : Math.max(1, window.errors());
    Figures figures = new Figures(window, context, percentiles, used.usage(), withheld);
    return new Result(
        figures.load(prefill, client.countSource(), errors),
        figures.series(prefill),
        disturbance,
        failure);
  }

  private Prompt prompt(int tokens) {
    return handle.client().promptUnderLoad(tokens, serial++);
  }
}
