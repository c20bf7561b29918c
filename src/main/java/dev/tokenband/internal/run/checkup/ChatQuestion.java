package dev.tokenband.internal.run.checkup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.measure.scenario.ChatHistory;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.support.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One new question on the chat route, with the server's default sampling and cache.
 *
 * @param fields what its body gets on that server
 */
record ChatQuestion(int context, int longestAnswer, Function<InferenceClient, ObjectNode> fields)
    implements Scenario {
  static ChatQuestion plain(int context, int tokens) {
    return new ChatQuestion(context, tokens, client -> Json.object());
  }

  /** Both cost a pass over the vocabulary for each token, which plain sampling avoids. */
  static ChatQuestion withProbabilitiesAndPenalties(int context, int tokens) {
    return new ChatQuestion(
        context,
        tokens,
        client ->
            Json.object()
                .put("logprobs", true)
                .put("top_logprobs", 5)
                .put("presence_penalty", 0.5)
                .put("frequency_penalty", 0.5));
  }

  static ChatQuestion toAnAdapter(int context, int tokens) {
    return new ChatQuestion(
        context,
        tokens,
        client -> Optional.ofNullable(client.capacity().adapter()).orElseGet(Json::object));
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    String question = client.freshPassage(context, id.serial());
    return Script.of(
        new ChatHistory()
            .ask(List.of(Prompt.message("user", question)), context, longestAnswer)
            .withServerSampling()
            .withFields(fields.apply(client)));
  }
}
