package dev.tokenband.internal.server.llama.gguf;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The bytes that decoding one token must read. Where the file leaves doubt, the smaller figure is
 * taken: a ceiling derived from it may then be too generous, but never voids an honest run.
 */
record DecodeTraffic(
    String architecture, Metadata shape, List<GgufFile.Tensor> tensors, int layers) {
  private static final Pattern BLOCK = Pattern.compile("blk\\.(\\d{1,9})\\..*");
  private static final int LLAMA4_CHUNK = 8192;

  long weightBytes() {
    boolean tiedOutput = tensors.stream().noneMatch(t -> t.name().equals("output.weight"));
    long experts = shape.number("expert_count").orElse(0);
    long active = shape.number("expert_used_count").orElse(1);
    double activeShare = active > 0 && active < experts ? (double) active / experts : 1;
    double bytes = 0;
    for (GgufFile.Tensor tensor : tensors) {
      String name = tensor.name();
      Matcher block = BLOCK.matcher(name);
      if (block.matches()) {
        if (Integer.parseInt(block.group(1)) < layers) {
          bytes += tensor.bytes() * (name.contains("exps") ? activeShare : 1);
        }
      } else if (name.startsWith("output") || (tiedOutput && name.equals("token_embd.weight"))) {
        // Of the tensors outside the layers only these count. The rest are look-up tables, or
        // serve images and sound.
        bytes += tensor.bytes();
      }
    }
    return Math.round(bytes);
  }

  long cacheBytes(int context, String keyType, String valueType) {
    Set<String> names = tensors.stream().map(GgufFile.Tensor::name).collect(Collectors.toSet());
    double keyElement = bytesPerElement(keyType);
    double valueElement = bytesPerElement(valueType);
    double bytes = 0;
    for (int layer = 0; layer < layers; layer++) {
      String block = "blk." + layer + ".";
      // Recurrent layers keep no cache, although some call their input projection attn_qkv.
      boolean fused = names.contains(block + "attn_qkv.weight") && !names.contains(block + "ssm_a");
      double perPosition = 0;
      if (names.contains(block + "attn_kv_a_mqa.weight")) {
        long latent = shape.number("attention.kv_lora_rank").orElse(0);
        perPosition = keyElement * (latent + shape.number("rope.dimension_count").orElse(0));
      } else if (fused || names.contains(block + "attn_k.weight")) {
        perPosition = keyElement * width("key", layer) + valueElement * width("value", layer);
      }
      bytes += perPosition * Math.min(context, window(layer));
    }
    return Math.round(bytes);
  }

  /** The elements that one position adds to the key or the value cache of a layer. */
  private long width(String part, int layer) {
    long heads = shape.numberOfLayer("attention.head_count", layer).orElse(1);
    long usual = shape.number("embedding_length").orElse(0) / Math.max(1, heads);
    long length = shape.number("attention." + part + "_length").orElse(usual);
    if (maySlide(layer)) {
      length = Math.min(length, shape.number("attention." + part + "_length_swa").orElse(length));
    }
    return length * shape.numberOfLayer("attention.head_count_kv", layer).orElse(heads);
  }

  private long window(int layer) {
    long usual = architecture.equals("llama4") ? LLAMA4_CHUNK : 0;
    long sliding = maySlide(layer) ? shape.number("attention.sliding_window").orElse(usual) : 0;
    long window = sliding > 0 ? sliding : shape.number("attention.indexer.top_k").orElse(0);
    return window > 0 ? window : Long.MAX_VALUE;
  }

  /** Most files leave it to llama.cpp's source which layers slide; then any of them may. */
  private boolean maySlide(int layer) {
    return shape.numberOfLayer("attention.sliding_window_pattern", layer).orElse(1) != 0;
  }

  /** A fork's own cache type counts as the smallest that llama.cpp has. */
  private static double bytesPerElement(String cacheType) {
    TensorType type = TensorType.named(cacheType).orElse(TensorType.IQ1_S);
    return (double) type.blockBytes / type.blockElements;
  }
}
