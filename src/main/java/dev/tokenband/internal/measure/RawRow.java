package dev.tokenband.internal.measure;

import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.Verification;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One line of inner-rows.jsonl: a request as it came, whether or not it could be verified. */
public record RawRow(
    int schemaVersion,
    int run,
    String kind,
    int context,
    String promptSha256,
    boolean cached,
    int tokensAsked,
    int chunks,
    int firstTokens,
    int lastTokens,
    @Nullable Double ttftMs,
    @Nullable Double decodeMs,
    ServerReport server,
    List<Integer> ids,
    String text,
    @Nullable String withheld) {
  public static final String FILE_NAME = "inner-rows.jsonl";

  static RawRow of(
      int run, String kind, int context, Request ask, Response answer, Verification checked) {
    boolean timed = answer.chunks() > 0;
    return new RawRow(
        1,
        run,
        kind,
        context,
        ask.prompt().sha256(),
        ask.cached(),
        ask.tokens(),
        answer.chunks(),
        answer.firstTokens(),
        answer.lastTokens(),
        timed ? answer.ttftMs() : null,
        timed ? answer.decodeMs() : null,
        answer.report(),
        ask.origin() == null ? answer.ids() : List.of(),
        ask.origin() == null ? answer.text() : "",
        checked.withheld().orElse(null));
  }
}
