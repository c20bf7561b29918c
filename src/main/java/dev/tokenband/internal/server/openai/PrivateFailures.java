package dev.tokenband.internal.server.openai;

import dev.tokenband.internal.support.TokenbandException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hides the server's reply when a request from a user's file fails, since it may echo the text. */
final class PrivateFailures {
  /** Every message of ours that quotes a reply has one of these just before the quote. */
  private static final Pattern BEFORE_QUOTE =
      Pattern.compile("(answered \\d{3}|under status 200|stream its answer|sent no JSON)(?= \\()");

  private static final Pattern ABOUT_CONTEXT =
      Pattern.compile("context (size|length|window)|maximum model length|too long");

  private PrivateFailures() {}

  /** The failure itself if it quotes nothing; otherwise a new one, without quote or cause. */
  static TokenbandException of(String place, TokenbandException failure) {
    String message = String.valueOf(failure.getMessage());
    Matcher quote = BEFORE_QUOTE.matcher(message);
    if (!quote.find()) {
      return failure;
    }
    String what = message.substring(0, quote.end());
    return new TokenbandException(
        ABOUT_CONTEXT.matcher(message).find()
            ? "%s does not fit the server's context: %s. Raise the server's context size, shorten or remove that row, or lower @Requests scale for a trace."
                .formatted(place, what)
            : "%s failed: %s. The reply is not shown, since it may quote the request. Send that row by hand, or see the server's log."
                .formatted(place, what));
  }
}
