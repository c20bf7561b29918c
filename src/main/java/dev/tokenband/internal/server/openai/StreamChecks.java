package dev.tokenband.internal.server.openai;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ResponseChecks;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.TokenArrivals;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one streamed answer proves by itself. Each method returns its doubt, or null. */
final class StreamChecks {
  private static final double SEEN_SHARE = 0.95;
  private static final int CHUNKS_PER_BURST = 10;
  private static final int MOST_TOKENS_PER_PIECE = 2;
  // A long word counts as several, as it does for a tokenizer.
  private static final Pattern PIECE = Pattern.compile("[A-Za-z]{1,6}|[^ ]");

  private StreamChecks() {}

  /**
   * The server evaluated the prompt that was sent.
   *
   * @param slack how far its length may be off, where it could not be counted beforehand
   * @param sharedTokens the opening that every prompt has in common, which a cache may hold
   */
  static @Nullable String identity(
      Request request, ServerReport report, int slack, int sharedTokens) {
    Integer seen = report.promptTokens();
    if (seen == null) {
      return "the server did not say how long the prompt was";
    }
    if (Math.abs(seen - request.prompt().tokens()) > slack) {
      return ResponseChecks.identity(request, report);
    }
    Integer evaluated = report.evaluatedTokens();
    boolean onlyOpeningCached =
        evaluated != null && evaluated <= seen && seen - evaluated < sharedTokens;
    return onlyOpeningCached && !request.cached()
        ? null
        : ResponseChecks.cacheUse(request, seen, evaluated);
  }

  static @Nullable String count(Request request, Response response) {
    ServerReport report = response.report();
    Integer produced = report.outputTokens();
    if (produced != null && produced < request.tokens() && "stop".equals(report.stopReason())) {
      return "the model ended its text after %s of %s tokens, and the server does not honour ignore_eos; lower @Workload tokens, or give a corpus that it keeps writing on"
          .formatted(produced, request.tokens());
    }
    String doubt = ResponseChecks.count(request, response);
    if (doubt != null) {
      return doubt;
    }
    int ids = response.ids().size();
    if (ids > request.tokens() || (ids > 0 && ids < SEEN_SHARE * request.tokens())) {
      return "the server reported " + request.tokens() + " tokens, but sent the ids of " + ids;
    }
    if (seenOneByOne(request, response)) {
      return null;
    }
    // No token is shorter than a byte; a few, such as a thought's marks, may be kept back.
    int bytes = response.text().getBytes(UTF_8).length;
    return bytes + 8 >= request.tokens()
        ? unseen(response)
        : "the server reported %s tokens, but sent only %s bytes of text"
            .formatted(request.tokens(), bytes);
  }

  /** Tokens that never show may have been made outside the time that we measure. */
  private static @Nullable String unseen(Response response) {
    int timed = response.lastTokens() - response.firstTokens();
    long pieces = PIECE.matcher(response.text()).results().count();
    long nonAscii = response.text().chars().filter(c -> c > 127).count();
    return timed <= MOST_TOKENS_PER_PIECE * Math.max(response.chunks(), pieces + nonAscii) + 8
        ? null
        : "the server counts %s tokens in a text of %s words and signs, so most are hidden and cannot be timed; have it stream its reasoning or a running usage"
            .formatted(timed, pieces);
  }

  /** Whether ids or chunks confirm the count, so that it does not rest on the server's usage. */
  static boolean seenOneByOne(Request request, Response response) {
    // Empty chunks can stand for special tokens, but an answer of nothing else shows no output.
    boolean blank = response.text().isEmpty() && request.tokens() > TokenArrivals.MOST_MARKS;
    return Math.max(response.ids().size(), blank ? 0 : response.chunks())
        >= SEEN_SHARE * request.tokens();
  }

  /**
   * Whether a reasoning parser explains the tokens that no chunk showed: it keeps back the marks
   * around a thought, and a very short answer may hold nothing else.
   */
  static boolean lacksOnlyMarks(Request request, Response response) {
    boolean thought = response.text().length() > response.reply().content().length();
    return thought
        ? request.tokens() - response.chunks() <= TokenArrivals.MOST_MARKS
        : response.text().isEmpty() && request.tokens() <= StreamReader.OPENING_MARKS;
  }

  /** Text tokenizes to as many tokens as it came from, or more; seldom to a few less. */
  static @Nullable String recount(Request request, int recounted) {
    return recounted + 1 >= SEEN_SHARE * request.tokens()
        ? null
        : "the server reported %s tokens, but its tokenizer finds %s in the text"
            .formatted(request.tokens(), recounted);
  }

  /** Two clocks where the server has one; otherwise only the stream's shape can show a buffer. */
  static @Nullable String clock(Request request, Response response) {
    boolean hasClock = response.report().decodeMs() != null;
    // The two tokens of a prefill run, and a short burst on a cached prompt, may well share a read.
    boolean atOnce =
        request.tokens() > 2 && response.bursts() == 1 && !(hasClock && request.cached());
    if (atOnce
        || (!hasClock && response.chunks() >= CHUNKS_PER_BURST * Math.max(1, response.bursts()))) {
      return "%s tokens arrived in %s %s, so a proxy buffers the stream or the client fell behind"
          .formatted(
              request.tokens(), response.bursts(), response.bursts() == 1 ? "burst" : "bursts");
    }
    // Network and template time are part of what a remote user waits for, and no fault.
    return ResponseChecks.clock(request, response, false);
  }
}
