package dev.tokenband.internal.server.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import java.util.List;

/**
 * A prompt: token ids where the server takes them, and otherwise text or chat messages.
 *
 * @param tokens its length in the server's tokenizer. Where the cache is left as deployed, it is an
 *     estimate that errs on the low side.
 */
public record Prompt(
    List<Integer> ids, String text, List<JsonNode> messages, int tokens, String sha256) {
  public static Prompt ofIds(List<Integer> ids) {
    return new Prompt(List.copyOf(ids), "", List.of(), ids.size(), Hashes.sha256(Json.line(ids)));
  }

  public static Prompt ofText(String text, int tokens) {
    return new Prompt(List.of(), text, List.of(), tokens, Hashes.sha256(text));
  }

  /** It takes the chat route, whatever the workload says. */
  public static Prompt ofMessages(List<JsonNode> messages, int tokens) {
    return new Prompt(
        List.of(), "", List.copyOf(messages), tokens, Hashes.sha256(Json.line(messages)));
  }

  public static ObjectNode message(String role, String content) {
    return Json.object().put("role", role).put("content", content);
  }
}
