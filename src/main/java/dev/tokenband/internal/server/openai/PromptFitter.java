package dev.tokenband.internal.server.openai;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;

/**
 * Cuts a text to a number of tokens, with few calls of the function that counts them.
 *
 * @param bareTokens the length of a prompt with no characters of the text
 * @param charactersPerToken a first guess
 */
record PromptFitter(ToIntFunction<String> count, int bareTokens, double charactersPerToken) {
  private static final int MOST_CUTS = 24;
  private static final int MOST_PADS = 8;
  private static final List<String> PADS = List.of(" a", ".", "x", "7");

  /** A text, and the prompt tokens that it makes. */
  record Fit(String text, int tokens) {}

  /**
   * The nearest fit that is found, never longer than the target if a shorter one was.
   *
   * @param cut the prompt with that many characters of text
   * @param slack how far short of the target is near enough
   */
  Fit fit(IntFunction<String> cut, int target, int slack) {
    Fit best = new Fit(cut.apply(0), bareTokens);
    int below = 0;
    int above = Integer.MAX_VALUE;

    int characters = (int) Math.max(1, (target - bareTokens) * charactersPerToken);
    for (int i = 0; i < MOST_CUTS && best.tokens() < target - slack && above - below > 1; i++) {
      String text = cut.apply(characters);
      int tokens = count.applyAsInt(text);
      if (tokens > target) {
        above = characters;
      } else if (tokens <= best.tokens() && characters - below > 16 * charactersPerToken) {
        return best; // More text makes no more tokens: the server truncates.
      } else {
        below = characters;
        best = tokens >= best.tokens() ? new Fit(text, tokens) : best;
      }
      characters +=
          (int) Math.round((target - tokens) * characters / Math.max(1.0, tokens - bareTokens));
      if (characters <= below || characters >= above) {
        characters = above == Integer.MAX_VALUE ? below + 1 : (below + above) / 2;
      }
    }
    return pad(best, target, slack);
  }

  /** One more character can be several more tokens, so no cut need be exact. */
  private Fit pad(Fit start, int target, int slack) {
    Fit best = start;
    for (int i = 0; i < MOST_PADS * PADS.size() && best.tokens() < target - slack; i++) {
      String text = best.text() + PADS.get(i % PADS.size());
      int tokens = count.applyAsInt(text);
      best = tokens > best.tokens() && tokens <= target ? new Fit(text, tokens) : best;
    }
    return best;
  }
}
