package dev.tokenband.internal.server.client;

import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import java.util.List;

/**
 * A prompt, as token ids where the server takes them and as text otherwise.
 *
 * @param tokens its true length in the server's tokenizer
 */
public record Prompt(List<Integer> ids, String text, int tokens, String sha256) {
  public static Prompt ofIds(List<Integer> ids) {
    return new Prompt(List.copyOf(ids), "", ids.size(), Hashes.sha256(Json.line(ids)));
  }

  public static Prompt ofText(String text, int tokens) {
    return new Prompt(List.of(), text, tokens, Hashes.sha256(text));
  }
}
