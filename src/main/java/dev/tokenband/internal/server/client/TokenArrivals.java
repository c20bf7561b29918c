package dev.tokenband.internal.server.client;

import java.util.List;

/**
 * Notes when the chunks of one stream arrive, and decides where the wait for the first token ends
 * and the timing of decode begins.
 */
public final class TokenArrivals {
  /**
   * How many tokens a reasoning parser may keep back around a thought. gpt-oss has the most: three
   * before its thought, and six between that and the answer.
   */
  public static final int MOST_MARKS = 9;

  private static final int LONG_TOKEN_CHARACTERS = 16;

  private final StreamObserver observer;
  private final long burstNanos;
  private long firstNanos;
  private long lastNanos;
  private int chunks;
  private int bursts;
  private int firstTokens;
  private int tokens;
  private int characters;
  private int emptyChunks;

  /** Chunks that are less than {@code burstNanos} apart count as having arrived together. */
  public TokenArrivals(StreamObserver observer, long burstNanos) {
    this.observer = observer;
    this.burstNanos = burstNanos;
  }

  /** A chunk of output arrived. The counts are those of the whole answer so far. */
  public void add(long nanos, int tokensSoFar, int charactersSoFar) {
    if (releasesHeldText(tokensSoFar, charactersSoFar)) {
      bursts = 1;
    } else if (chunks == 0 || nanos - lastNanos >= burstNanos) {
      bursts++;
    }
    // Tokens that arrive together with the first took none of the time that we measure.
    if (inFirstBurst()) {
      firstNanos = nanos;
      firstTokens = tokensSoFar;
    }
    chunks++;
    lastNanos = nanos;
    tokens = tokensSoFar;
    noteText(charactersSoFar);
    observer.tokens(nanos, tokensSoFar);
  }

  /** Empty chunks in mid-answer were a pause for the reader, if more than a token follows them. */
  private void noteText(int charactersSoFar) {
    int added = charactersSoFar - characters;
    if (added <= 0) {
      emptyChunks++;
      return;
    }
    if (characters > 0 && emptyChunks > 0 && added > LONG_TOKEN_CHARACTERS) {
      observer.heldBack(emptyChunks);
    }
    characters = charactersSoFar;
    emptyChunks = 0;
  }

  /**
   * A server can count tokens in empty chunks while it keeps their text back. Its users wait until
   * that text comes, so the empty chunks must not end the wait for the first token.
   */
  private boolean releasesHeldText(int tokensSoFar, int charactersSoFar) {
    return characters == 0 && tokensSoFar > MOST_MARKS && charactersSoFar > LONG_TOKEN_CHARACTERS;
  }

  public boolean inFirstBurst() {
    return bursts == 1;
  }

  public int chunks() {
    return chunks;
  }

  public int tokens() {
    return tokens;
  }

  /** For a server that counts only at the end, so that each chunk was taken for one token. */
  public void estimate(int inFirstBurst, int total) {
    tokens = total;
    firstTokens = Math.max(firstTokens, inFirstBurst);
  }

  public Response response(
      long sentNanos, String text, List<Integer> ids, ServerReport report, Reply reply) {
    return new Response(
        sentNanos,
        firstNanos,
        lastNanos,
        chunks,
        bursts,
        firstTokens,
        tokens,
        text,
        ids,
        report,
        reply);
  }
}
