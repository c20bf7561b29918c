package dev.tokenband.internal.server.llama.gguf;

/** The keys and tensors of an embedded model: llama.cpp's "llama" architecture, or "qwen35". */
final class ModelLayout {
  static final String NAME_PREFIX = "Tokenband synthetic ";

  /** Sharpens attention enough that single tokens of a long prompt still steer the output. */
  private static final double ATTENTION_GAIN = 1.7;

  /** Sets the likeliest word well apart from the rest, as a draft's probability threshold needs. */
  private static final double OUTPUT_GAIN = 4;

  private static final int MOSTLY_Q8_0 = 7;
  private static final int CONVOLUTION_LENGTH = 4;

  private final GgufWriter file = new GgufWriter();
  private final ModelSpec spec;
  private final SyntheticWeights weights;
  private final boolean mtp;
  private final String architecture;
  private final int width;
  private final int keyWidth;

  private ModelLayout(ModelSpec spec) {
    this.spec = spec;
    this.weights = new SyntheticWeights(spec.seed());
    this.mtp = spec.kind() == ModelSpec.Kind.MTP;
    this.architecture = mtp ? "qwen35" : "llama";
    this.width = spec.width();
    this.keyWidth = spec.keyValueHeads() * spec.headLength();
  }

  static GgufWriter of(ModelSpec spec, Vocabulary vocabulary) {
    ModelLayout layout = new ModelLayout(spec);
    layout.describe();
    vocabulary.keys().forEach((key, value) -> layout.file.put("tokenizer." + key, value));
    layout.addTensors(vocabulary);
    return layout.file;
  }

  private void describe() {
    file.put(Metadata.ARCHITECTURE, MetadataValue.of(architecture));
    file.put("general.name", MetadataValue.of(NAME_PREFIX + spec.kind().word()));
    file.put("general.file_type", MetadataValue.of(MOSTLY_Q8_0));
    file.put("general.quantization_version", MetadataValue.of(2));
    set("context_length", spec.context());
    set("block_count", spec.layers() + (mtp ? 1 : 0));
    set("embedding_length", width);
    set("feed_forward_length", spec.feedForward());
    set("attention.head_count", spec.heads());
    set("attention.head_count_kv", spec.keyValueHeads());
    set("attention.key_length", spec.headLength());
    set("attention.value_length", spec.headLength());
    set("rope.dimension_count", mtp ? 16 : spec.headLength());
    file.put(architecture + ".attention.layer_norm_rms_epsilon", MetadataValue.of(1e-5f));
    if (spec.experts() > 0) {
      set("expert_count", spec.experts());
      set("expert_used_count", spec.activeExperts());
    }
    if (mtp) {
      set("nextn_predict_layers", 1);
      set("full_attention_interval", ModelSpec.ATTENTION_INTERVAL);
      file.put(architecture + ".rope.dimension_sections", MetadataValue.ofInts(3, 3, 2, 0));
      set("ssm.conv_kernel", CONVOLUTION_LENGTH);
      set("ssm.inner_size", width);
      set("ssm.state_size", spec.headLength());
      set("ssm.time_step_rank", spec.heads());
      set("ssm.group_count", spec.keyValueHeads());
    }
  }

  private void addTensors(Vocabulary vocabulary) {
    file.add(weights.matrix("token_embd.weight", Math.sqrt(width), width, vocabulary.size()));
    for (int layer = 0; layer < spec.layers(); layer++) {
      addBlock("blk." + layer + ".", mtp && (layer + 1) % ModelSpec.ATTENTION_INTERVAL != 0);
    }
    if (mtp) {
      String head = "blk." + spec.layers() + ".";
      addBlock(head, false);
      matrix(head + "nextn.eh_proj", 2 * width, width);
      norm(head + "nextn.enorm", width);
      norm(head + "nextn.hnorm", width);
    }
    norm("output_norm", width);
    file.add(
        weights.matrix(
            "output.weight", OUTPUT_GAIN, vocabulary.spoken(), width, vocabulary.size()));
  }

  private void addBlock(String block, boolean recurrent) {
    norm(block + "attn_norm", width);
    if (recurrent) {
      addRecurrence(block);
    } else {
      addAttention(block);
    }
    norm(block + (mtp ? "post_attention_norm" : "ffn_norm"), width);
    int inner = spec.feedForward();
    if (spec.experts() > 0) {
      file.add(
          weights.noise(
              block + "ffn_gate_inp.weight", 1 / Math.sqrt(width), width, spec.experts()));
      matrix(block + "ffn_gate_exps", width, inner, spec.experts());
      matrix(block + "ffn_up_exps", width, inner, spec.experts());
      matrix(block + "ffn_down_exps", inner, width, spec.experts());
    } else {
      matrix(block + "ffn_gate", width, inner);
      matrix(block + "ffn_up", width, inner);
      matrix(block + "ffn_down", inner, width);
    }
  }

  private void addAttention(String block) {
    // qwen35 packs a gate beside each query.
    file.add(
        weights.matrix(block + "attn_q.weight", ATTENTION_GAIN, width, mtp ? 2 * width : width));
    file.add(weights.matrix(block + "attn_k.weight", ATTENTION_GAIN, width, keyWidth));
    file.add(weights.matrix(block + "attn_v.weight", ATTENTION_GAIN, width, keyWidth));
    matrix(block + "attn_output", width, width);
    if (mtp) {
      norm(block + "attn_q_norm", spec.headLength());
      norm(block + "attn_k_norm", spec.headLength());
    }
  }

  private void addRecurrence(String block) {
    int channels = 2 * keyWidth + width;
    matrix(block + "attn_qkv", width, channels);
    matrix(block + "attn_gate", width, width);
    file.add(weights.noise(block + "ssm_conv1d.weight", 0.5, CONVOLUTION_LENGTH, channels));
    file.add(weights.constant(block + "ssm_dt.bias", 0, spec.heads()));
    file.add(weights.constant(block + "ssm_a", -0.1, spec.heads()));
    matrix(block + "ssm_alpha", width, spec.heads());
    matrix(block + "ssm_beta", width, spec.heads());
    norm(block + "ssm_norm", spec.headLength());
    matrix(block + "ssm_out", width, width);
  }

  private void set(String key, int number) {
    file.put(architecture + "." + key, MetadataValue.of(number));
  }

  private void matrix(String name, Integer... dimensions) {
    file.add(weights.matrix(name + ".weight", 1, dimensions));
  }

  private void norm(String name, int length) {
    file.add(weights.constant(name + ".weight", 1, length));
  }
}
