package dev.tokenband.internal.server.llama.gguf;

import dev.tokenband.internal.support.Disk;
import java.nio.file.Path;
import java.util.List;

/** A LoRA adapter and a vision projector of random weights, for a dense embedded model. */
public final class ModelAddOns {
  private static final SyntheticWeights WEIGHTS = new SyntheticWeights(1);
  private static final int RANK = 8;
  private static final int VISION_WIDTH = 64;
  private static final int VISION_LAYERS = 4;
  private static final int IMAGE_SIZE = 224;
  private static final int PATCH_SIZE = 14;

  private ModelAddOns() {}

  public static Path adapter(Path folder, String model) {
    int width = ModelSpec.parse(model).width();
    GgufWriter file = new GgufWriter();
    file.put(Metadata.ARCHITECTURE, MetadataValue.of("llama"));
    file.put("general.type", MetadataValue.of("adapter"));
    file.put("adapter.type", MetadataValue.of("lora"));
    file.put("adapter.lora.alpha", MetadataValue.of((float) RANK));
    file.add(WEIGHTS.noise("blk.0.attn_q.weight.lora_a", 0.01, width, RANK));
    file.add(WEIGHTS.noise("blk.0.attn_q.weight.lora_b", 0.01, RANK, width));
    return write(file, folder.resolve("adapter.gguf"));
  }

  /** Of LLaVA's kind. */
  public static Path projector(Path folder, String model) {
    int width = ModelSpec.parse(model).width();
    GgufWriter file = new GgufWriter();
    file.put(Metadata.ARCHITECTURE, MetadataValue.of("clip"));
    file.put("clip.projector_type", MetadataValue.of("mlp"));
    file.put(
        "clip.has_vision_encoder",
        new MetadataValue(ValueType.BOOL, false, 1, MetadataValue.allocate(1).put(0, (byte) 1)));
    file.put("clip.vision.image_size", MetadataValue.of(IMAGE_SIZE));
    file.put("clip.vision.patch_size", MetadataValue.of(PATCH_SIZE));
    file.put("clip.vision.embedding_length", MetadataValue.of(VISION_WIDTH));
    file.put("clip.vision.feed_forward_length", MetadataValue.of(VISION_WIDTH));
    file.put("clip.vision.projection_dim", MetadataValue.of(width));
    file.put("clip.vision.block_count", MetadataValue.of(VISION_LAYERS));
    file.put("clip.vision.attention.head_count", MetadataValue.of(2));
    file.put("clip.vision.attention.layer_norm_epsilon", MetadataValue.of(1e-5f));
    file.put("clip.vision.image_mean", MetadataValue.ofFloats(0.5f, 0.5f, 0.5f));
    file.put("clip.vision.image_std", MetadataValue.ofFloats(0.5f, 0.5f, 0.5f));
    int patches = IMAGE_SIZE / PATCH_SIZE * (IMAGE_SIZE / PATCH_SIZE);
    file.add(WEIGHTS.noise("v.patch_embd.weight", 0.05, PATCH_SIZE, PATCH_SIZE, 3, VISION_WIDTH));
    file.add(WEIGHTS.noise("v.class_embd", 0.05, VISION_WIDTH));
    file.add(WEIGHTS.noise("v.position_embd.weight", 0.05, VISION_WIDTH, patches + 1));
    for (int layer = 0; layer < VISION_LAYERS; layer++) {
      for (String name : List.of("attn_q", "attn_k", "attn_v", "attn_out", "ffn_up", "ffn_down")) {
        addLinear(file, "v.blk." + layer + "." + name, VISION_WIDTH, VISION_WIDTH);
      }
    }
    addLinear(file, "mm.0", VISION_WIDTH, width);
    addLinear(file, "mm.2", width, width);
    return write(file, folder.resolve("projector.gguf"));
  }

  private static void addLinear(GgufWriter file, String name, int inputs, int outputs) {
    file.add(WEIGHTS.matrix(name + ".weight", 0.5, inputs, outputs));
    file.add(WEIGHTS.constant(name + ".bias", 0, outputs));
  }

  private static Path write(GgufWriter file, Path path) {
    Disk.replace(path, file::writeTo);
    return path;
  }
}
