package dev.tokenband.internal.server.client;

import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The checks that hold in every dialect. Each returns its doubt, or null. What a server does not
 * report is not checked here.
 */
public final class ResponseChecks {
  // Hybrid models go back to a checkpoint, and evaluate short prompts whole.
  private static final int REEVALUATED_FROM_CACHE = 64;

  private ResponseChecks() {}

  /** A gateway may rename the model, but must not fall back to another between requests. */
  public static @Nullable String sameModel(@Nullable String earlier, ServerReport report) {
    return Objects.equals(report.model(), earlier)
        ? null
        : TextTable.oneLine("the model " + report.model() + " answered in place of " + earlier);
  }

  /** The server evaluated the whole prompt, or had it cached if that was the purpose. */
  public static @Nullable String identity(Request request, ServerReport report) {
    int sent = request.prompt().tokens();
    if (report.truncated()) {
      return "the server truncated the context";
    }
    Integer seen = report.promptTokens();
    return seen != null && seen != sent
        ? "the server saw " + seen + " prompt tokens, but " + sent + " were sent"
        : cacheUse(request, sent, report.evaluatedTokens());
  }

  /** The part of {@link #identity} that holds the evaluated tokens against the prompt's length. */
  public static @Nullable String cacheUse(
      Request request, int length, @Nullable Integer evaluated) {
    if (evaluated == null) {
      return null;
    }
    if (request.cached()) {
      return evaluated <= Math.max(REEVALUATED_FROM_CACHE, length / 2)
          ? null
          : "the prompt should have been cached, but %s of its %s tokens were evaluated again"
              .formatted(evaluated, length);
    }
    return evaluated == length
        ? null
        : "the server evaluated %s of %s prompt tokens".formatted(evaluated, length)
            + (evaluated < length ? ", so the rest was cached or dropped" : "");
  }

  /** The server says that it produced what was asked for, and streamed no more than that. */
  public static @Nullable String count(Request request, Response response) {
    ServerReport report = response.report();
    if (report.outputTokens() == null) {
      return "the server did not say how many tokens it produced";
    }
    if (report.outputTokens() != request.tokens()) {
      return "the server reported %s tokens, but %s were asked for"
              .formatted(report.outputTokens(), request.tokens())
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
      // Tokens inside a multi-byte character send no chunk, so our timing may miss the last few.
      int untimed = request.tokens() - response.lastTokens();
      double gap = response.decodeMs() - decodeMs;
      double untimedMs = decodeMs * untimed / Math.max(1, request.tokens() - 1);
      if (Math.abs(gap + untimedMs) > 25 + 0.02 * response.decodeMs() + untimedMs) {
        int first = response.firstTokens();
        return disagreement("decoding", response.decodeMs(), decodeMs)
            + (first > 1 ? ", and the first " + first + " tokens arrived together" : "");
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
    return "%s took %s ms by our clock and %s ms by the server's"
        .formatted(phase, Numbers.fixed(oursMs, 0), Numbers.fixed(serversMs, 0));
  }
}
