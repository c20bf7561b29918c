package dev.tokenband.internal.server.llama.gguf;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What a GGUF model says about itself. Reading it costs the header, however large the weights. */
public final class ModelFile {
  private static final int SAMPLES_PER_FILE = 16;
  private static final int SAMPLE_BYTES = 4096;

  private final List<GgufFile> parts;
  private final Metadata metadata;
  private final String architecture;
  private final Metadata shape;
  private final List<GgufFile.Tensor> tensors;
  private @Nullable List<Integer> unprintable;

  private ModelFile(List<GgufFile> parts) {
    this.parts = parts;
    this.metadata = parts.get(0).metadata();
    this.architecture = metadata.text(Metadata.ARCHITECTURE).orElse("");
    this.shape = metadata.under(architecture);
    this.tensors = parts.stream().flatMap(part -> part.tensors().stream()).toList();
  }

  /** Reads a model, or the first part of a split one. Throws if no server could load it. */
  public static ModelFile read(Path file) {
    ModelFile model = new ModelFile(Shards.read(file));
    String kind = model.metadata.text("general.type").orElse("");
    if (kind.equals("adapter")) {
      throw ModelErrors.of(
          file, "is a LoRA adapter", "Name its base model, and pass it with --lora.");
    }
    if (model.architecture.equals("clip")) {
      throw ModelErrors.of(
          file, "is a multimodal projector", "Name its language model, and pass it with --mmproj.");
    }
    if (model.architecture.isEmpty()) {
      throw ModelErrors.of(file, "names no architecture", "Give the path of a language model.");
    }
    if (model.tensors.isEmpty()) {
      throw ModelErrors.of(
          file,
          "holds no weights",
          "To put generated ones behind its vocabulary, use synthetic:dense,vocab=" + file + ".");
    }
    long blocks = model.shape.number("block_count").orElse(0);
    if (blocks < 0 || blocks > HeaderParser.MAX_ENTRIES) {
      throw ModelErrors.damaged(file, "it states " + blocks + " layers");
    }
    return model;
  }

  public Path path() {
    return parts.get(0).path();
  }

  String name() {
    return metadata.text("general.name").orElse("");
  }

  public String architecture() {
    return architecture;
  }

  /** The size of all parts together. */
  public long bytes() {
    return parts.stream().mapToLong(GgufFile::bytes).sum();
  }

  /** The context that the model was trained for. */
  public OptionalInt contextLength() {
    long length = shape.number("context_length").orElse(0);
    return length > 0
        ? OptionalInt.of((int) Math.min(length, Integer.MAX_VALUE))
        : OptionalInt.empty();
  }

  /** The layers that every token passes, which leaves out a draft head's. */
  public int layers() {
    long blocks = shape.number("block_count").orElse(0);
    long draft = shape.number("nextn_predict_layers").orElse(0);
    return (int) (draft > 0 && draft < blocks ? blocks - draft : blocks);
  }

  public boolean hasExperts() {
    return shape.number("expert_count").orElse(0) > 1;
  }

  /** A SHA-256 over each part's header and samples of its weights. It ignores name and folder. */
  public String fingerprint() {
    MessageDigest digest = Hashes.newDigest();
    for (GgufFile part : parts) {
      digest.update(part.headerSha256().getBytes(UTF_8));
      try (RandomAccessFile file = new RandomAccessFile(part.path().toFile(), "r")) {
        int samples = Math.min(SAMPLES_PER_FILE, part.tensors().size());
        for (int i = 1; i <= samples; i++) {
          GgufFile.Tensor tensor = part.tensors().get(i * part.tensors().size() / samples - 1);
          digest.update(middleOf(tensor, file));
        }
      } catch (IOException e) {
        throw TokenbandException.cannot("read the model " + part.path(), e);
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static byte[] middleOf(GgufFile.Tensor tensor, RandomAccessFile file) throws IOException {
    byte[] sample = new byte[(int) Math.min(SAMPLE_BYTES, tensor.bytes())];
    file.seek(tensor.start() + (tensor.bytes() - sample.length) / 2);
    file.readFully(sample);
    return sample;
  }

  /**
   * The ids, ascending, that would end a generation or spoil its text: control, end-of-generation
   * and unused tokens, and those that are not valid UTF-8 by themselves.
   */
  public synchronized List<Integer> unprintableTokens() {
    if (unprintable == null) {
      unprintable = UnprintableTokens.in(metadata.under("tokenizer.ggml"));
    }
    return unprintable;
  }

  /** The least weight bytes that decoding one token reads: active experts only, no draft head. */
  public long weightBytesPerToken() {
    return new DecodeTraffic(architecture, shape, tensors, layers()).weightBytes();
  }

  /**
   * The least KV cache bytes that decoding one token reads, with {@code context} tokens before it.
   * The types are those of --cache-type-k and --cache-type-v, such as "f16" or "q8_0".
   */
  public long kvBytesPerToken(int context, String keyType, String valueType) {
    return new DecodeTraffic(architecture, shape, tensors, layers())
        .cacheBytes(context, keyType, valueType);
  }
}
