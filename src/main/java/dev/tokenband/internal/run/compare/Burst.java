package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.support.Numbers;

/** One request with its answer, and what verification found. */
record Burst(Request ask, Response response, Verification checked) {
  private static final double CLOCK_GRAIN_MS = 2;

  /** Adds the clock check that still has teeth when a burst lasts a few milliseconds. */
  static Burst verified(InferenceClient client, Request ask, Response response) {
    Verification checked = client.verify(ask, response);
    ServerReport report = response.report();
    double serversMs =
        requireNonNullElse(report.prefillMs(), 0.0) + requireNonNullElse(report.decodeMs(), 0.0);
    double oursMs = response.ttftMs() + response.decodeMs();
    if (checked.withheld().isEmpty()
        && response.lastTokens() == ask.tokens()
        && serversMs > 1.02 * oursMs + CLOCK_GRAIN_MS) {
      String doubt =
          "the server timed "
              + Numbers.fixed(serversMs, 1)
              + " ms of work within a request of "
              + Numbers.fixed(oursMs, 1)
              + " ms";
      checked = new Verification(null, null, doubt, null);
    }
    return new Burst(ask, response, checked);
  }

  /** Whether the server timed this itself, which is about half as noisy as our stamps. */
  boolean timedByServer(Metric metric) {
    return serversMs(metric) > 0;
  }

  /** Milliseconds a token for a rate, and for the request for TTFT; NaN if it was not timed. */
  double cost(Metric metric, boolean byServer) {
    return switch (metric) {
      case DECODE ->
          byServer
              ? serversMs(metric) / (ask.tokens() - 1)
              : 1000 / response.decodeRate().orElse(Double.NaN);
      case PREFILL -> (byServer ? serversMs(metric) : response.ttftMs()) / ask.prompt().tokens();
      default -> response.ttftMs();
    };
  }

  private double serversMs(Metric metric) {
    return switch (metric) {
      case DECODE -> requireNonNullElse(response.report().decodeMs(), 0.0);
      case PREFILL -> requireNonNullElse(response.report().prefillMs(), 0.0);
      default -> 0;
    };
  }
}
