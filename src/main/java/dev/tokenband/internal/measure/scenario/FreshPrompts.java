package dev.tokenband.internal.measure.scenario;

import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import java.util.Optional;

/**
 * Single requests, each with a prompt of exactly {@code context} tokens that is new to the server.
 */
public record FreshPrompts(int context, int longestAnswer) implements Scenario {
  // A reasoning parser may swallow an answer's first few tokens.
  private static final int TOKENS_AFTER_PREFILL = 8;

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    Prompt prompt =
        id.underLoad()
            ? client.promptUnderLoad(context, id.serial())
            : client.prompt(context, id.serial());
    return Script.of(new Request(prompt, longestAnswer, false));
  }

  @Override
  public Optional<FreshPrompts> asFiller() {
    return Optional.of(this);
  }

  /** Prompts of that length, with answers just long enough to time the first token. */
  public FreshPrompts prefillOnly(int length) {
    return new FreshPrompts(length, Math.min(longestAnswer, TOKENS_AFTER_PREFILL));
  }
}
