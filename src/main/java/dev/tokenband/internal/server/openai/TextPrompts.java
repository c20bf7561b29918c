package dev.tokenband.internal.server.openai;

import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.server.client.Corpus;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;

/**
 * Prompts of a given length for a server that takes text. Each opens with a number of its own, so
 * that no prefix cache holds it.
 */
final class TextPrompts {
  private static final int HEADS = 1_000_000;
  // As far as can be from the serials of runs, which count up and down from 0.
  private static final int FITTING_SERIAL = HEADS / 2;
  private static final int PASSAGES = 8;
  private static final int SAMPLE_CHARACTERS = 120;
  private static final int PASSAGE_SAMPLE_CHARACTERS = 600;

  private final Corpus corpus;
  private final int firstHead;
  private final int outputTokens;
  private final ToIntFunction<String> count;
  private final boolean byUsage;
  private final int bareTokens;
  private final PromptFitter fitter;
  private volatile double passageCharactersPerToken;
  private final Map<List<Integer>, PromptFitter.Fit> passages = new ConcurrentHashMap<>();

  /** Measures what the server adds to every prompt: special tokens, and any chat template. */
  TextPrompts(
      ToIntBiFunction<String, Integer> usageOf,
      Optional<Tokenizer> tokenizer,
      WorkloadPlan workload,
      int firstHead) {
    this.corpus = Corpus.of(workload.corpus());
    this.firstHead = firstHead;
    this.outputTokens = workload.tokens();
    byUsage = tokenizer.isEmpty();
    String sample = cut(FITTING_SERIAL, SAMPLE_CHARACTERS);
    int sampleTokens = usageOf.applyAsInt(sample, SAMPLE_CHARACTERS);
    if (tokenizer.isPresent()) {
      int added = sampleTokens - tokenizer.get().count(sample);
      count = text -> tokenizer.get().count(text) + added;
    } else {
      count = text -> usageOf.applyAsInt(text, text.length());
    }
    bareTokens = count.applyAsInt(cut(FITTING_SERIAL, 0));
    double ratio = SAMPLE_CHARACTERS / Math.max(1.0, sampleTokens - bareTokens);
    fitter = new PromptFitter(count, bareTokens, ratio);
  }

  /** The length of a prompt with no text: as much as two prompts can have in common. */
  int bareTokens() {
    return bareTokens;
  }

  /** Of fresh text and the exact length, where the server has a tokenizer. */
  Prompt of(int tokens, int serial) {
    if (byUsage) {
      return recycled(tokens, serial);
    }
    PromptFitter.Fit fit = fit(tokens, serial, 0);
    return Prompt.ofText(fit.text(), fit.tokens());
  }

  /**
   * Reuses one of a few fitted passages, rotated to start at another word for each serial. That
   * needs no request, but the length may be off by a token or two.
   */
  Prompt recycled(int tokens, int serial) {
    // Without a tokenizer each count costs a prefill, so only one passage is fitted.
    int number = byUsage ? 0 : Math.floorMod(serial, PASSAGES);
    PromptFitter.Fit passage =
        passages.computeIfAbsent(
            List.of(tokens, number),
            key -> byUsage ? fitByUsage(tokens) : fit(tokens, FITTING_SERIAL + number, 0));
    String body = passage.text().substring(head(serial).length());
    return Prompt.ofText(head(serial) + rotated(body, serial), passage.tokens());
  }

  /** Cut by a ratio that is measured once, so that it needs no request of its own. */
  String passage(int tokens, int seed) {
    if (passageCharactersPerToken == 0) {
      // Counting by usage costs a prefill, and the text must fit the smallest context.
      int characters = PASSAGE_SAMPLE_CHARACTERS * (byUsage ? 1 : 32);
      int counted = count.applyAsInt(cut(FITTING_SERIAL, characters)) - bareTokens;
      passageCharactersPerToken = characters / Math.max(1.0, counted);
    }
    return corpus.passage(seed, (int) Math.ceil(tokens * passageCharactersPerToken));
  }

  /** The length of a prompt as the server will report it. */
  int tokensIn(Prompt prompt) {
    return count.applyAsInt(prompt.text());
  }

  private PromptFitter.Fit fit(int tokens, int serial, int slack) {
    if (tokens < bareTokens) {
      throw new TokenbandException(
          "The shortest prompt for this server has %s tokens, with its template. Raise the context from %s."
              .formatted(bareTokens, tokens));
    }
    PromptFitter.Fit fit = fitter.fit(characters -> cut(serial, characters), tokens, slack);
    if (fit.tokens() < tokens - 2 - tokens / 100) {
      throw tooLong(tokens, fit.tokens());
    }
    return fit;
  }

  private PromptFitter.Fit fitByUsage(int tokens) {
    PromptFitter.Fit fit = fit(tokens, FITTING_SERIAL, tokens / 200);
    // A server that truncates at exactly this length reports the right count too. So a longer
    // prompt must be seen to count as longer.
    int more = outputTokens / 2;
    String longer = fit.text() + " " + corpus.text(0, (int) (more * fitter.charactersPerToken()));
    if (more >= 8 && count.applyAsInt(longer) < fit.tokens() + more / 2) {
      throw tooLong(tokens, fit.tokens());
    }
    return fit;
  }

  private TokenbandException tooLong(int tokens, int reached) {
    return new TokenbandException(
        "The server truncates prompts at about %s tokens, and this test needs %s and %s more for the answer. Raise its context size (OLLAMA_CONTEXT_LENGTH for Ollama), or lower @Context."
            .formatted(reached, tokens, outputTokens));
  }

  /** Templates trim white space at the end, so there is none. */
  private String cut(int serial, int characters) {
    return (head(serial) + " " + corpus.text(serial, characters)).stripTrailing();
  }

  /** Last digit first, so that neighbours differ from their first character. */
  String head(int serial) {
    String digits = Integer.toString(HEADS + Math.floorMod((long) firstHead + serial, HEADS));
    return new StringBuilder(digits.substring(1)).reverse().toString();
  }

  /**
   * The text from a random word on, then its start. The cut is at a space between letters, where
   * every common tokenizer starts a new token anyway.
   */
  private static String rotated(String body, int serial) {
    int from = new SplittableRandom(serial).nextInt(body.length() + 1);
    for (int at = Math.max(1, from); at + 1 < body.length(); at++) {
      if (body.charAt(at) == ' '
          && Character.isLetter(body.charAt(at - 1))
          && Character.isLetter(body.charAt(at + 1))) {
        return body.substring(at) + body.substring(0, at);
      }
    }
    return body;
  }
}
