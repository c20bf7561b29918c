package dev.tokenband.internal.measure;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.Verification;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Verifies one sample's responses without adding to its load. Each gets the checks that need no
 * request. When the sample has ended, the least certain one gets all the others too.
 */
final class ResponseVerifier {
  // One late wake-up among hundreds of requests is no fault; a proxy or a busy client hits most.
  private static final double MISTIMED_SHARE = 0.2;

  private final InferenceClient client;
  private final Experiment experiment;
  private final boolean acceptsLateDelivery;
  private int responses;
  private int mistimed;
  private String lastClockDoubt = "";
  private @Nullable Doubt wrongAnswer;
  private Sample.@Nullable Checked leastCertain;

  ResponseVerifier(InferenceClient client, Experiment experiment, boolean acceptsLateDelivery) {
    this.client = client;
    this.experiment = experiment;
    this.acceptsLateDelivery = acceptsLateDelivery;
  }

  /** Returns whether the response's times can be trusted. */
  boolean check(RequestRecord record) {
    Verification found = verify(record, client::checkUnderLoad);
    responses++;
    if (wrongAnswer == null) {
      wrongAnswer = found.doubt().filter(Doubt::isWrongAnswer).orElse(null);
      if (leastCertain == null || found.caveat() != null || wrongAnswer != null) {
        leastCertain = new Sample.Checked(record, found);
      }
    }
    if (found.clockDoubt() != null) {
      mistimed++;
      lastClockDoubt = found.clockDoubt();
    }
    // Leaving out the requests that reached us late would hide a server that now and then stalls.
    return found.clockDoubt() == null || record.response().tookLongerThanReported();
  }

  /** Needs an idle server. */
  Sample.@Nullable Checked checkOneFully() {
    if (leastCertain != null) {
      Verification found = verify(leastCertain.record(), client::verify);
      wrongAnswer = found.doubt().filter(Doubt::isWrongAnswer).orElse(wrongAnswer);
      leastCertain = new Sample.Checked(leastCertain.record(), found);
    }
    return leastCertain;
  }

  private Verification verify(
      RequestRecord record, BiFunction<Request, Response, Verification> checks) {
    Request request = record.request();
    Response response = record.response();
    // Some models cannot resume from a cached prompt. That costs time, but spoils no decode rate.
    if (request.cached()
        && Objects.equals(response.report().evaluatedTokens(), record.promptTokens())) {
      request = request.withCached(false);
    }
    Verification found = checks.apply(request, response);
    boolean decodes = experiment.purpose() == Experiment.Purpose.DECODE;
    boolean overlapping = experiment.load().overlapping();
    // In real traffic and under a natural stop, some answers have only a token or two.
    boolean endedEarly =
        requireNonNullElse(response.report().outputTokens(), request.tokens()) < request.tokens();
    boolean needsRate = !overlapping && request.reuse() == null && !endedEarly;

    // The few tokens after a prefill often arrive together. They are not timed under load, nor

    // where only our own wait for the first one is compared.
    boolean untimed =
        !decodes
            && (overlapping
                || (acceptsLateDelivery && experiment.metrics().equals(List.of(Metric.TTFT_MS))));
    if (experiment.untimed()) {
      return found.withClockDoubt(null);
    }
    if (untimed || (acceptsLateDelivery && response.tookLongerThanReported())) {
      found = found.withClockDoubt(null);
    }
    return decodes && needsRate && found.doubt().isEmpty() && response.decodeRate().isEmpty()
        ? found.withClockDoubt("all tokens arrived at once; ask for more with @Workload tokens")
        : found;
  }

  Optional<Doubt> wrongAnswer() {
    return Optional.ofNullable(wrongAnswer);
  }

  Optional<Doubt> clockDoubt() {
    if (responses == 1 && leastCertain != null) {
      return leastCertain.verification().doubt();
    }
    return mistimed > MISTIMED_SHARE * responses
        ? Optional.of(
            new Doubt(Doubt.Reason.CLOCK, mistimedCount() + ", as when " + lastClockDoubt))
        : Optional.empty();
  }

  @Nullable String mistimedCaveat() {
    return mistimed == 0
        ? null
        : mistimedCount() + ", and those that arrived too fast are left out of TPOT and ITL";
  }

  private String mistimedCount() {
    return mistimed + " of " + responses + " requests were mistimed";
  }
}
