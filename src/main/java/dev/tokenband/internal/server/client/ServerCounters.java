package dev.tokenband.internal.server.client;

/**
 * A server's running totals over all its clients. One that it does not keep stays 0.
 *
 * @param promptTokens the tokens that it looked up in its prefix cache
 * @param cachedTokens those that it found there
 * @param preemptions how often it set a running request back to make room in the KV cache
 */
public record ServerCounters(
    long promptTokens, long cachedTokens, long drafted, long accepted, long preemptions) {
  public static final ServerCounters NONE = new ServerCounters(0, 0, 0, 0, 0);

  public ServerCounters since(ServerCounters earlier) {
    return new ServerCounters(
        promptTokens - earlier.promptTokens,
        cachedTokens - earlier.cachedTokens,
        drafted - earlier.drafted,
        accepted - earlier.accepted,
        preemptions - earlier.preemptions);
  }
}
