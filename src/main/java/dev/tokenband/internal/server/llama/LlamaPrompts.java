package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.server.client.Corpus;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Cuts prompts to an exact length in token ids, since text does not tokenize back exactly. */
final class LlamaPrompts {
  private static final String MESSAGE = "TOKENBANDMESSAGE";
  private static final int OPENER_CHARACTERS = 4000;
  private static final int CHARACTERS_PER_TOKEN = 5;
  private static final int MOST_CHARACTERS_PER_TOKEN = 200;

  private final LlamaTokenizer tokenizer;
  private final Corpus corpus;
  private final List<Integer> before = new ArrayList<>();
  private final List<Integer> after = new ArrayList<>();
  private final List<Integer> openers;

  LlamaPrompts(LlamaTokenizer tokenizer, Corpus corpus, boolean chat) {
    this.tokenizer = tokenizer;
    this.corpus = corpus;
    before.addAll(tokenizer.lead());
    if (chat) {
      wrapInTemplate();
    }
    // Different words can start with the same token, so the first token is chosen as a token.
    openers =
        tokenizer.text(Corpus.of(null).text(0, OPENER_CHARACTERS)).stream().distinct().toList();
    if (openers.isEmpty()) {
      throw new TokenbandException(
          "The server's /tokenize gave no tokens. Check that the model has a vocabulary.");
    }
  }

  private void wrapInTemplate() {
    String[] around = tokenizer.applyChatTemplate(MESSAGE).split(MESSAGE, -1);
    if (around.length != 2) {
      throw new TokenbandException(
          "The model's chat template does not pass the user's message on. Remove chat = true, or give --chat-template in args.");
    }
    List<Integer> opening = tokenizer.markup(around[0]);
    if (Collections.indexOfSubList(opening, before) == 0) {
      before.clear();
    }
    before.addAll(opening);
    after.addAll(tokenizer.markup(around[1]));
  }

  Prompt prompt(int tokens, int serial) {
    int frame = before.size() + after.size() + 1;
    if (tokens < frame) {
      throw new TokenbandException(
          "A context of %s is shorter than the model's chat template. Give @Context %s or more."
              .formatted(tokens, frame));
    }
    List<Integer> ids = new ArrayList<>(before);
    ids.add(openers.get(Math.floorMod(serial, openers.size())));
    ids.addAll(body(tokens - frame, serial));
    ids.addAll(after);
    return Prompt.ofIds(ids);
  }

  private List<Integer> body(int tokens, int serial) {
    for (int each = CHARACTERS_PER_TOKEN; each <= MOST_CHARACTERS_PER_TOKEN; each *= 2) {
      List<Integer> ids = tokenizer.text(corpus.text(serial, (tokens + 8) * each));
      if (ids.size() > tokens) {
        return ids.subList(0, tokens);
      }
    }
    throw new TokenbandException(
        "The corpus gives almost no tokens in this model's tokenizer. Give @Workload corpus ordinary text.");
  }
}
