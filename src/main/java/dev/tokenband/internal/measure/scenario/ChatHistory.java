package dev.tokenband.internal.measure.scenario;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import java.util.ArrayList;
import java.util.List;

/** One user's chat. Each request holds all its messages so far. */
public final class ChatHistory {
  private final List<JsonNode> messages = new ArrayList<>();
  private int seenTokens;
  private int sentTokens;
  private int answers;

  /** The next turn, which adds those messages of at least about {@code newTokens}. */
  public Request ask(List<? extends JsonNode> added, int newTokens, int answerTokens) {
    messages.addAll(added);
    sentTokens = seenTokens + newTokens;
    return Request.asDeployed(
        Prompt.ofMessages(messages, sentTokens),
        answerTokens,
        new Request.Reuse(seenTokens, answers + 1));
  }

  /**
   * Keeps the answer as chat programs and templates do: trimmed, and without its thoughts. It may
   * then differ from the tokens that were generated, so only the prompt counts as seen.
   */
  public void hear(Response response) {
    messages.add(Prompt.message("assistant", response.reply().content().strip()));
    seenTokens = requireNonNullElse(response.report().promptTokens(), sentTokens);
    answers++;
  }
}
