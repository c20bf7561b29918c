package dev.tokenband.internal.measure;

import dev.tokenband.internal.server.client.ServerReport;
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
}
