package dev.tokenband.internal.server.openai;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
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
  private final StreamObserver observer;
  private final long mostEvents;
  private long events;
  private long firstNanos;
  private long lastNanos;
  private int chunks;
  private int bursts;
  private int tokens;
  private int firstTokens;
  private int firstCharacters;
  private int mostTokensShown;
  private boolean bundles;
  private boolean continuous;
  private boolean done;

  StreamReader(int asked, StreamObserver observer) {
    this.asked = asked;
    this.observer = observer;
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
          "The server streamed far more than the "
              + asked
              + " tokens asked for. Check that no"
              + " gateway drops max_tokens.");
    }
    noteText(characters);
    // A count on a closing event is the total; one in mid-stream is a running count.
    continuous |= chunk.midStream && chunk.outputTokens > 0;
    boolean counted = continuous && chunk.outputTokens > tokens;
    if (counted || chunk.text.length() > characters || endsUnseen()) {
      tokens = continuous ? Math.max(tokens, chunk.outputTokens) : tokens + 1;
      stamp(arrivalNanos);
    }
  }

  /** The closing event is then the first sign that the prompt has been evaluated. */
  private boolean endsUnseen() {
    return chunks == 0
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

  private void stamp(long nanos) {

    if (chunks == 0 || nanos - lastNanos >= Response.BURST_NANOS) {
      bursts++;
    }
    // An opening that was held back arrives in one burst, and took none of the time that we
    // measure.
    if (bursts == 1) {
      firstNanos = nanos;
      firstTokens = tokens;
      firstCharacters = chunk.text.length();
    }
    chunks++;
    lastNanos = nanos;
    observer.tokens(nanos, tokens);
  }

  boolean started() {
    return chunks > 0;
  }

  boolean continuous() {
    return continuous;
  }

  Response response(long sentNanos) {
    if (!done && chunk.finishReason == null) {
      throw new TokenbandException(
          "The server cut its stream short, after "
              + tokens
              + " of "
              + asked
              + " tokens. It died,"
              + " or a gateway closed the connection: see their logs and time limits.");
    }
    int first = firstTokens;
    int last = tokens;
    if (!continuous && chunks > 0 && chunk.outputTokens > chunks) {
      // Only the total is known. What the text cannot account for, such as hidden reasoning, may
      // have been made before the first chunk. Of the rest, that chunk has its text's share.
      last = bundles ? chunk.outputTokens : Math.min(chunk.outputTokens, mostTokensShown);
      first = Math.max(first, Math.round((float) last * firstCharacters / chunk.text.length()));
    }
    return new Response(
        sentNanos,
        firstNanos,
        lastNanos,
        chunks,
        bursts,
        first,
        last,
        chunk.text.toString(),
        chunk.ids,
        chunk.report(),
        chunk.reply());
  }
}
