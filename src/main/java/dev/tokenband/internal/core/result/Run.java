package dev.tokenband.internal.core.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One timed request. Its figures are null unless it was verified.
 *
 * @param kind decode, prefill (a run of its own) or warmup
 * @param ctx the context's short name, such as 4K
 * @param context the declared context; {@code promptTokens} is the true length
 * @param identity "ok", or why the prompt or server is in doubt
 * @param status ok, withheld, or disturbed (kept, but repeated and not judged)
 * @param decode the rate as text, or "withheld (CODE): why"
 * @param recount the tokens in the output's text, by {@code recountBy}
 * @param startedS seconds since the telemetry began, like {@code firstTokenS} and {@code endedS}
 * @param turns null unless it was made of chats
 */
public record Run(
    int run,
    int repeat,
    String kind,
    String ctx,
    int context,
    int promptTokens,
    String promptSha256,
    String identity,
    String status,
    String decode,
    @Nullable Double decodeTokS,
    @Nullable Double prefillTokS,
    @Nullable Double ttftMs,
    int outputTokens,
    @Nullable Integer recount,
    @Nullable String recountBy,
    @Nullable Double serverPrefillMs,
    @Nullable Double serverDecodeMs,
    @Nullable Integer draftTokens,
    @Nullable Integer draftAccepted,
    double startedS,
    @Nullable Double firstTokenS,
    double endedS,
    Usage usage,
    @Nullable String disturbance,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Turn> turns) {
  public static final String OK = "ok";
  public static final String WITHHELD = "withheld";
  public static final String DISTURBED = "disturbed";
}
