package dev.tokenband.internal.server.llama.gguf;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * The tokenizer of a generated model.
 *
 * @param keys the metadata under "tokenizer."
 * @param spoken the ids that the model may put out
 */
record Vocabulary(Map<String, MetadataValue> keys, int size, IntPredicate spoken) {
  private static final String SPACE = "\u2581";
  private static final String CHAT_TEMPLATE =
      "{% for message in messages %}"
          + "{{ '<|im_start|>' + message['role'] + '\\n' + message['content'] + '<|im_end|>\\n' }}"
          + "{% endfor %}"
          + "{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}";

  /** The tokenizer of another GGUF file. Any token may come out, as with a trained model. */
  static Vocabulary of(GgufFile source) {
    Map<String, MetadataValue> keys =
        new LinkedHashMap<>(source.metadata().under("tokenizer").values());
    MetadataValue tokens = keys.get("ggml.tokens");
    if (tokens == null || tokens.count == 0) {
      throw ModelErrors.of(
          source.path(),
          "holds no vocabulary",
          "Give vocab= a GGUF file with a tokenizer; of a split model, the first part.");
    }
    keys.putIfAbsent("chat_template", MetadataValue.of(CHAT_TEMPLATE));
    return new Vocabulary(keys, tokens.count, id -> true);
  }

  /**
   * A SentencePiece vocabulary of common English words. That tokenizer reaches a word only through
   * ever longer pieces, so each word's beginnings are tokens too. They outrank the letter pairs,
   * which take up what is left of other words.
   */
  static Vocabulary english() {
    Map<String, TokenKind> tokens = new LinkedHashMap<>();
    tokens.put("<unk>", TokenKind.UNKNOWN);
    tokens.put("<s>", TokenKind.CONTROL);
    tokens.put("</s>", TokenKind.CONTROL);
    for (int b = 0; b < 256; b++) {
      tokens.put(String.format(Locale.ROOT, "<0x%02X>", b), TokenKind.BYTE);
    }
    tokens.put("<|im_start|>", TokenKind.CONTROL);
    tokens.put("<|im_end|>", TokenKind.CONTROL);
    List<String> words =
        Words.split(Disk.resource(Vocabulary.class, "words.txt")).stream()
            .map(word -> SPACE + word)
            .toList();
    pieces(words).forEach(piece -> tokens.put(piece, TokenKind.NORMAL));

    List<String> texts = List.copyOf(tokens.keySet());
    float[] scores = new float[texts.size()];
    for (int id = 0; id < scores.length; id++) {
      scores[id] = -id;
    }
    Map<String, MetadataValue> keys = new LinkedHashMap<>();
    keys.put("ggml.model", MetadataValue.of("llama"));
    keys.put("ggml.tokens", MetadataValue.ofStrings(texts));
    keys.put("ggml.scores", MetadataValue.ofFloats(scores));
    keys.put(
        "ggml.token_type",
        MetadataValue.ofInts(tokens.values().stream().mapToInt(k -> k.id).toArray()));
    keys.put("ggml.unknown_token_id", MetadataValue.of(texts.indexOf("<unk>")));
    keys.put("ggml.bos_token_id", MetadataValue.of(texts.indexOf("<s>")));
    keys.put("ggml.eos_token_id", MetadataValue.of(texts.indexOf("</s>")));
    keys.put("chat_template", MetadataValue.of(CHAT_TEMPLATE));
    Set<String> whole = Set.copyOf(words);
    return new Vocabulary(keys, texts.size(), id -> whole.contains(texts.get(id)));
  }

  /** From the highest merge priority to the lowest. */
  private static List<String> pieces(List<String> words) {
    List<String> pieces = new ArrayList<>();
    for (String word : words) {
      for (int end = 1; end <= word.length(); end++) {
        pieces.add(word.substring(0, end));
      }
    }
    for (char c = '!'; c <= '~'; c++) {
      pieces.add(SPACE + c);
      pieces.add(String.valueOf(c));
    }
    for (char vowel : "eaoiu".toCharArray()) {
      for (char letter = 'a'; letter <= 'z'; letter++) {
        pieces.add("" + vowel + letter);
        pieces.add("" + letter + vowel);
      }
    }
    return pieces;
  }
}
