package dev.tokenband.internal.server.client;

/**
 * An answer as a chat program keeps it.
 *
 * @param content the text without the model's thoughts and tool calls
 */
public record Reply(String content, boolean callsTool, boolean hasProbabilities) {
  public Reply(String content) {
    this(content, false, false);
  }
}
