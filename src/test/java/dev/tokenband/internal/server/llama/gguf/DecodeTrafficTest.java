package dev.tokenband.internal.server.llama.gguf;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecodeTrafficTest {
  @TempDir Path folder;

  @Test
  void countsActiveExpertsButNoLookUpTableOrDraftHead() {
    SampleGguf model =
        new SampleGguf()
            .with("block_count", 2)
            .with("nextn_predict_layers", 1)
            .with("expert_count", 8)
            .with("expert_used_count", 2)
            .tensors(
                5000,
                "token_embd.weight",
                "per_layer_token_embd.weight",
                "blk.1.attn_q.weight",
                "v.blk.0.ffn_up.weight")
            .tensors(8000, "blk.0.ffn_up_exps.weight")
            .tensors(300, "blk.0.ffn_up_shexp.weight")
            .tensors(40, "output.weight");

    assertThat(read(model).weightBytesPerToken()).isEqualTo(2000 + 300 + 40);
  }

  @Test
  void countsEmbeddingsThatAreAlsoTheOutput() {
    assertThat(read(new SampleGguf().tensors(5000, "token_embd.weight")).weightBytesPerToken())
        .isEqualTo(5000);
  }

  @Test
  void givesLlama3ItsKnown128KiBPerPosition() {
    SampleGguf model =
        attention(32)
            .with("embedding_length", 4096)
            .with("attention.head_count", 32)
            .with("attention.head_count_kv", 8);

    assertThat(read(model).kvBytesPerToken(131072, "f16", "f16")).isEqualTo(131072L * 128 * 1024);
    assertThat(read(model).kvBytesPerToken(1, "q8_0", "q4_0")).isEqualTo(32 * 32 * (34 + 18));
  }

  @Test
  void readsNoFurtherBackThanASlidingWindow() {
    SampleGguf model =
        attention(3).with("embedding_length", 1).with("attention.sliding_window", 10);
    assertThat(read(model).kvBytesPerToken(1000, "f16", "f16")).isEqualTo(4 * (10 + 10 + 10));

    model.with("a.attention.sliding_window_pattern", MetadataValue.ofInts(1, 1, 0));
    assertThat(read(model).kvBytesPerToken(1000, "f16", "f16")).isEqualTo(4 * (10 + 10 + 1000));
  }

  @Test
  void takesHeadCountsLayerByLayer() {
    SampleGguf model =
        attention(3)
            .with("embedding_length", 1)
            .with("a.attention.head_count_kv", MetadataValue.ofInts(2, 0, 5));

    assertThat(read(model).kvBytesPerToken(1, "f16", "f16")).isEqualTo(4 * (2 + 5));
  }

  @Test
  void latentAttentionKeepsOnlyItsCompressedKeys() {
    SampleGguf model =
        new SampleGguf()
            .with("block_count", 1)
            .with("attention.kv_lora_rank", 512)
            .with("rope.dimension_count", 64)
            .tensors(1, "blk.0.attn_kv_a_mqa.weight");

    assertThat(read(model).kvBytesPerToken(10, "f16", "f16")).isEqualTo(10 * 576 * 2);
  }

  private static SampleGguf attention(int layers) {
    SampleGguf model = new SampleGguf().with("block_count", layers);
    for (int layer = 0; layer < layers; layer++) {
      model.tensors(1, "blk." + layer + ".attn_k.weight");
    }
    return model;
  }

  private ModelFile read(SampleGguf model) {
    return ModelFile.read(model.writeTo(folder.resolve("m.gguf")));
  }
}
