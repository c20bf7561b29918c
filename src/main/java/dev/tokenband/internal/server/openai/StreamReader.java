package dev.tokenband.internal.server.openai;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.TokenArrivals;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.EventListener;
import java.util.Arrays;

/** Turns the events of one completion into a {@link Response}. */
final class StreamReader implements EventListener {
  /** How many tokens may open a thought, and show as no text. */
  static final int OPENING_MARKS = 3;

  private static final byte[] DONE = "[DONE]".getBytes(UTF_8);
  private static final int LONGEST_TOKEN_CHARS = 1024;
  private static final int LONGEST_CHAR_BYTES = 3;

  private final Chunk chunk = new Chunk();
  private final int asked;
  private final TokenArrivals arrivals;
  private final long mostEvents;
  private long events;
  private int firstCharacters;
  private int mostTokensShown;
  private boolean bundles;
  private boolean continuous;
  private boolean done;

  StreamReader(int asked, StreamObserver observer) {
    this.asked = asked;
    arrivals = new TokenArrivals(observer, Response.BURST_NANOS);
    mostEvents = 4L * asked + 1000;
  }

  @Override
  public void event(long arrivalNanos, byte[] data, int offset, int length) {
    if (Arrays.equals(data, offset, offset + length, DONE, 0, DONE.length)) {
      done = true;
      return;
    }
    int characters = chunk.text.length();
    chunk.read(data, offset, length);
    if (++events > mostEvents
        || chunk.ids.size() > mostEvents
        || chunk.text.length() > (long) LONGEST_TOKEN_CHARS * asked) {
      throw new TokenbandException(
          "The server streamed far more than the %s tokens asked for. Check that no gateway drops max_tokens."
              .formatted(asked));
    }
    noteText(characters);
    // A count on a closing event is the total; one in mid-stream is a running count.
    continuous |= chunk.midStream && chunk.outputTokens > 0;
    int tokens = arrivals.tokens();
    boolean counted = continuous && chunk.outputTokens > tokens;
    if (counted || chunk.text.length() > characters || endsUnseen()) {
      // A parser must hold a tool call back until it knows its name, so that is no held text.
      arrivals.add(
          arrivalNanos,
          continuous ? Math.max(tokens, chunk.outputTokens) : tokens + 1,
          chunk.callsTool ? 0 : chunk.text.length());
      if (arrivals.inFirstBurst()) {
        firstCharacters = chunk.text.length();
      }
    }
  }

  /**
   * Whether the answer is so short that it ends inside the marks that open a thought. Its closing
   * event is then the first sign that the prompt has been evaluated.
   */
  private boolean endsUnseen() {
    return !started()
        && chunk.chat
        && asked <= OPENING_MARKS
        && "length".equals(chunk.finishReason);
  }

  /** Learns how many tokens the text from that index on can stand for. */
  private void noteText(int from) {
    StringBuilder text = chunk.text;
    mostTokensShown += text.length() > from ? 1 : 0;
    for (int i = from; i < text.length(); i++) {
      char next = text.charAt(i);
      // The bytes of one character can be a token each, and arrive together.
      mostTokensShown += next > 127 ? LONGEST_CHAR_BYTES : 0;
      // No token goes on from one word into the next.
      bundles |= i > from && next == ' ' && Character.isLetterOrDigit(text.charAt(i - 1));
    }
  }

  boolean started() {
    return arrivals.chunks() > 0;
  }

  boolean continuous() {
    return continuous;
  }

  Response response(long sentNanos) {
    if (!done && chunk.finishReason == null) {
      throw new TokenbandException(
          "The server cut its stream short, after %s of %s tokens. It died, or a gateway closed the connection: see their logs and time limits."
              .formatted(arrivals.tokens(), asked));
    }
    if (!continuous && started() && chunk.outputTokens > arrivals.chunks()) {
      // Only the total is known. What the text cannot account for, such as hidden reasoning, may
      // have been made before the first chunk. Of the rest, that chunk has its text's share.
      int total = bundles ? chunk.outputTokens : Math.min(chunk.outputTokens, mostTokensShown);
      arrivals.estimate(Math.round((float) total * firstCharacters / chunk.text.length()), total);
    }
    return arrivals.response(
        sentNanos, chunk.text.toString(), chunk.ids, chunk.report(), chunk.reply());
  }
}
