package dev.tokenband.internal.server.client;

import dev.tokenband.internal.support.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * The checks that hold in every dialect. Each returns its doubt, or null. What a server does not
 * report is not checked here.
 */
public final class ResponseChecks {
  // Hybrid models go back to a checkpoint, and evaluate short prompts whole.
  private static final int REEVALUATED_FROM_CACHE = 64;

  private ResponseChecks() {}

  /** The server evaluated the whole prompt, or had it cached if that was the purpose. */
  public static @Nullable String identity(Request request, ServerReport report) {
    int sent = request.prompt().tokens();
    Integer evaluated = report.evaluatedTokens();
    if (report.truncated()) {
      return "the server truncated the context";
    }
    if (report.promptTokens() != null && report.promptTokens() != sent) {
      return "the server saw "
          + report.promptTokens()
          + " prompt tokens, but "
          + sent
          + " were sent";
    }
    if (evaluated == null) {
      return null;
    }
    if (request.cached()) {
      return evaluated <= Math.max(REEVALUATED_FROM_CACHE, sent / 2)
          ? null
          : "the prompt should have been cached, but "
              + evaluated
              + " of its "
              + sent
              + " tokens were evaluated again";
    }
    return evaluated == sent
        ? null
        : "the server evaluated "
            + evaluated
            + " of "
            + sent
            + " prompt tokens"
            + (evaluated < sent ? ", so the rest was cached or dropped" : "");
  }

  /** The server says that it produced what was asked for, and streamed no more than that. */
  public static @Nullable String count(Request request, Response response) {
    ServerReport report = response.report();
    if (report.outputTokens() == null) {
      return "the server did not say how many tokens it produced";
    }
    if (report.outputTokens() != request.tokens()) {
      return "the server reported "
          + report.outputTokens()
          + " tokens, but "
          + request.tokens()
          + " were asked for"
          + (report.stopReason() == null ? "" : " (stop reason: " + report.stopReason() + ")");
    }
    if (response.chunks() == 0) {
      return "no output arrived";
    }
    return response.lastTokens() > request.tokens()
        ? "the stream counted " + response.lastTokens() + " tokens of " + request.tokens()
        : null;
  }

  /**
   * Our clock and the server's agree.
   *
   * @param alone whether no other request was running, so that nothing can have queued this one
   */
  public static @Nullable String clock(Request request, Response response, boolean alone) {
    Double decodeMs = response.report().decodeMs();
    Double prefillMs = response.report().prefillMs();
    if (decodeMs != null) {
      // Tokens inside a multi-byte character send no chunk, so our timing may miss either end.
      int untimed = request.tokens() - response.lastTokens();
      double gap = response.decodeMs() - decodeMs;
      double untimedMs = decodeMs * untimed / Math.max(1, request.tokens() - 1);
      if (Math.abs(gap + untimedMs) > 25 + 0.02 * response.decodeMs() + untimedMs) {
        return disagreement("decoding", response.decodeMs(), decodeMs);
      }
    }
    if (prefillMs != null) {
      // Our time also holds the reading of the request, which the server's leaves out.
      double gap = response.ttftMs() - prefillMs;
      double limit = 50 + 0.03 * response.ttftMs();
      if (gap < -limit || (gap > limit && alone && !request.cached())) {
        return disagreement("prefill", response.ttftMs(), prefillMs);
      }
    }
    return null;
  }

  private static String disagreement(String phase, double oursMs, double serversMs) {
    return phase
        + " took "
        + Numbers.fixed(oursMs, 0)
        + " ms by our clock and "
        + Numbers.fixed(serversMs, 0)
        + " ms by the server's";
  }
}
