package dev.tokenband.internal.measure.scenario;

import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One prompt, which the first sample evaluates and the later ones find in the server's cache. */
public final class RepeatedPrompt implements Scenario {
  private final FreshPrompts shape;
  private @Nullable Prompt prompt;

  public RepeatedPrompt(FreshPrompts shape) {
    this.shape = shape;
  }

  @Override
  public int context() {
    return shape.context();
  }

  @Override
  public int longestAnswer() {
    return shape.longestAnswer();
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    if (prompt == null || id.sample() == 0) {
      prompt = client.prompt(context(), id.serial());
    }
    return Script.of(new Request(prompt, longestAnswer(), id.sample() > 0));
  }

  @Override
  public Optional<FreshPrompts> asFiller() {
    return Optional.of(shape);
  }
}
