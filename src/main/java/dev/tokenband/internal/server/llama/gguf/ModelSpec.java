package dev.tokenband.internal.server.llama.gguf;

import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An embedded model as users name it: {@code synthetic:dense,layers=21}.
 *
 * @param experts 0 unless the kind is MOE, like {@code activeExperts}
 * @param vocab a GGUF file to take the tokenizer from
 */
record ModelSpec(
    Kind kind,
    int layers,
    int width,
    int feedForward,
    int context,
    int experts,
    int activeExperts,
    int seed,
    @Nullable Path vocab) {
  static final String PREFIX = "synthetic:";

  /** Every fourth layer of the MTP model has full attention; the others are recurrent. */
  static final int ATTENTION_INTERVAL = 4;

  private static final int HEAD_LENGTH = 64;
  private static final int BLOCK = TensorType.Q8_0.blockElements;

  enum Kind {
    DENSE(4, 256),
    TINY(1, 32),
    MOE(4, 256),
    MTP(4, 256);

    final int layers;
    final int width;

    Kind(int layers, int width) {
      this.layers = layers;
      this.width = width;
    }

    String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static ModelSpec parse(String spec) {
    SpecOptions options = new SpecOptions(spec);
    Kind kind = kindOf(options);
    boolean mtp = kind == Kind.MTP;
    boolean moe = kind == Kind.MOE;
    int layers = options.number("layers", kind.layers, mtp ? ATTENTION_INTERVAL : 1, 256);
    int width = options.number("width", kind.width, mtp ? HEAD_LENGTH : BLOCK, 8192);
    if (width != BLOCK && width % HEAD_LENGTH != 0) {
      throw options.wrong("width is " + width, "Use 32 or a multiple of 64.");
    }
    int feedForward = options.number("ffn", moe ? width : 3 * width, BLOCK, 32768);
    if (feedForward % BLOCK != 0) {
      throw options.wrong("ffn is " + feedForward, "Use a multiple of 32.");
    }
    int context = options.number("context", 131072, 64, 1 << 24);
    int experts = moe ? options.number("experts", 8, 2, 256) : 0;
    int active = moe ? options.number("active", 2, 1, experts) : 0;
    int seed = options.number("seed", 1, 0, Integer.MAX_VALUE);
    Path vocab = options.text("vocab").map(path -> UserPaths.of("vocab", path)).orElse(null);
    options.requireAllKnown();
    return new ModelSpec(kind, layers, width, feedForward, context, experts, active, seed, vocab);
  }

  private static Kind kindOf(SpecOptions options) {
    for (Kind kind : Kind.values()) {
      if (options.name().equalsIgnoreCase(PREFIX + kind.word())) {
        return kind;
      }
    }
    String kinds =
        Arrays.stream(Kind.values()).map(k -> PREFIX + k.word()).collect(Collectors.joining(", "));
    throw options.wrong(
        "there is no such embedded model", "Use one of " + kinds + ", with options after a comma.");
  }

  int headLength() {
    return Math.min(width, HEAD_LENGTH);
  }

  int heads() {
    return width / headLength();
  }

  int keyValueHeads() {
    return heads() % 2 == 0 ? heads() / 2 : heads();
  }

  /** All numbers that decide the model's bytes. */
  List<Integer> numbers() {
    return List.of(layers, width, feedForward, context, experts, activeExperts, seed);
  }
}
