package dev.tokenband.internal.run.checkup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.measure.scenario.ChatHistory;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** A chat that offers tools and has many earlier messages, and then its next turn. */
record ToolChat(int context, int longestAnswer) implements Scenario {
  private static final int MESSAGE_TOKENS = 64;
  private static final List<String> TOOLS =
      List.of("read_file", "write_file", "search", "run_command");

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    SplittableRandom seeds = new SplittableRandom(id.serial());
    // Templates put the tools first, and most demand that user and assistant take turns.
    ObjectNode tools = tools(client.mark(id.serial()));
    List<JsonNode> history = new ArrayList<>();
    while (history.size() * MESSAGE_TOKENS < context - MESSAGE_TOKENS || history.size() % 2 == 0) {
      history.add(
          Prompt.message(
              history.size() % 2 == 0 ? "user" : "assistant",
              client.passage(MESSAGE_TOKENS, seeds.nextInt())));
    }
    JsonNode question = Prompt.message("user", client.passage(MESSAGE_TOKENS, seeds.nextInt()));
    ChatHistory chat = new ChatHistory();
    return previous -> {
      if (previous == null) {
        return Optional.of(
            chat.ask(history, history.size() * MESSAGE_TOKENS, longestAnswer).withFields(tools));
      }
      chat.hear(previous);
      return Optional.of(
              chat.ask(List.of(question), MESSAGE_TOKENS, longestAnswer).withFields(tools))
          .filter(next -> next.turn() == 2);
    };
  }

  private static ObjectNode tools(String mark) {
    ObjectNode fields = Json.object();
    for (String name : TOOLS) {
      ObjectNode parameters =
          fields
              .withArrayProperty("tools")
              .addObject()
              .put("type", "function")
              .putObject("function")
              .put("name", name)
              .put("description", "Project " + mark)
              .putObject("parameters")
              .put("type", "object");
      parameters.putObject("properties").putObject("path").put("type", "string");
      parameters.putArray("required").add("path");
    }
    return fields;
  }
}
