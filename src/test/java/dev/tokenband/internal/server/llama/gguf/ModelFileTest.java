package dev.tokenband.internal.server.llama.gguf;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.RealVocabularies;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "dense, llama, 4, false",
    "tiny, llama, 1, false",
    "moe, llama, 4, true",
    "mtp, qwen35, 4, false"
  })
  void describesAModel(String kind, String architecture, int layers, boolean experts)
      throws IOException {
    Path file = RealServer.model("synthetic:" + kind);

    ModelFile model = ModelFile.read(file);

    assertThat(model.architecture()).isEqualTo(architecture);
    assertThat(model.layers()).isEqualTo(layers);
    assertThat(model.hasExperts()).isEqualTo(experts);
    assertThat(model.contextLength()).hasValue(131072);
    assertThat(model.bytes()).isEqualTo(Files.size(file));
  }

  @ParameterizedTest
  @CsvSource({"GPT2, 344, 50256", "LLAMA, 128, 0 1 2"})
  void findsTheUnprintableTokensOfRealVocabularies(
      RealVocabularies vocabulary, int brokenUtf8, String special) {
    List<Integer> specialIds = Words.split(special).stream().map(Integer::valueOf).toList();

    assertThat(ModelFile.read(vocabulary.model()).unprintableTokens())
        .containsAll(specialIds)
        .hasSize(brokenUtf8 + specialIds.size());
  }

  @Test
  void findsEachKindOfUnprintableToken() {
    Path file =
        new SampleGguf()
            .tensors(1, "output.weight")
            .with("tokenizer.ggml.model", MetadataValue.of("gpt2"))
            .with(
                "tokenizer.ggml.tokens",
                MetadataValue.ofStrings(
                    List.of("Ġa", "Ã©", "<think>", "Ã", "<|im_end|>", "stop", "[PAD6]", "<|x|>")))
            .with("tokenizer.ggml.token_type", MetadataValue.ofInts(1, 1, 4, 1, 4, 1, 5, 3))
            .with("tokenizer.ggml.eot_token_id", MetadataValue.of(5))
            .writeTo(folder.resolve("m.gguf"));

    assertThat(ModelFile.read(file).unprintableTokens()).containsExactly(3, 4, 5, 6, 7);
  }

  @Test
  void readsAVocabularyAsLargeAsGemmas() {
    List<String> tokens =
        IntStream.range(0, 262144)
            .mapToObj(id -> id == 262143 ? "<end_of_turn>" : "token" + id)
            .toList();
    Path file =
        new SampleGguf()
            .with("tokenizer.ggml.tokens", MetadataValue.ofStrings(tokens))
            .with("context_length", 8192)
            .tensors(1, "output.weight")
            .writeTo(folder.resolve("m.gguf"));

    ModelFile model = ModelFile.read(file);

    assertThat(model.unprintableTokens()).containsExactly(262143);
    assertThat(model.contextLength()).hasValue(8192);
  }

  @Test
  void theFingerprintIgnoresTheFileName() throws IOException {
    Path file = RealServer.model("synthetic:tiny");
    assertThat(ModelFile.read(Files.copy(file, folder.resolve("copy.bin"))).fingerprint())
        .isEqualTo(ModelFile.read(file).fingerprint());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "F16",
        "BF16",
        "Q4_0",
        "Q4_1",
        "Q5_0",
        "Q5_1",
        "Q2_K",
        "Q3_K",
        "Q4_K_M",
        "Q5_K",
        "IQ4_NL",
        "IQ4_XS",
        "TQ1_0",
        "TQ2_0",
        "MXFP4_MOE"
      })
  @NeedsServer
  void sizesTheTensorsThatLlamaQuantizeWrites(String type) throws IOException {
    Path file = folder.resolve("m.gguf");
    runTool(
        "llama-quantize",
        "--allow-requantize",
        RealServer.model("synthetic:moe,layers=1,experts=2"),
        file,
        type,
        1);

    List<GgufFile.Tensor> tensors = HeaderParser.read(file).tensors();

    long next = tensors.get(0).start();
    for (GgufFile.Tensor tensor : tensors) {
      assertThat(tensor.start()).as("start of " + tensor.name()).isEqualTo(next);
      next = GgufFile.aligned(next + tensor.bytes(), GgufFile.DEFAULT_ALIGNMENT);
    }
    assertThat(next).isEqualTo(Files.size(file));
  }

  @Test
  void sizesATensorOfAnUnknownTypeByItsRoom() throws IOException {
    Path file =
        new SampleGguf()
            .tensors(640, "output.weight")
            .tensors(64, "token_embd.weight")
            .writeTo(folder.resolve("m.gguf"));
    byte[] bytes = Files.readAllBytes(file);
    int typeOfFirst =
        new String(bytes, ISO_8859_1).indexOf("output.weight") + "output.weight".length() + 4 + 8;
    bytes[typeOfFirst] = (byte) 222;

    assertThat(ModelFile.read(Files.write(file, bytes)).weightBytesPerToken()).isEqualTo(640);
  }

  @Test
  @NeedsServer
  void readsWhatLlamaGgufSplitWritesAndNamesAWrongOrMissingPart() throws IOException {
    ModelFile whole = ModelFile.read(RealServer.model("synthetic:moe"));
    runTool(
        "llama-gguf-split",
        "--split-max-tensors",
        22,
        "--no-tensor-first-split",
        whole.path(),
        folder.resolve("m"));
    Path first = folder.resolve("m-00001-of-00003.gguf");
    Path last = folder.resolve("m-00003-of-00003.gguf");

    ModelFile split = ModelFile.read(first);
    assertThat(split.weightBytesPerToken()).isEqualTo(whole.weightBytesPerToken());
    assertThat(split.unprintableTokens()).isEqualTo(whole.unprintableTokens());
    assertThat(split.bytes()).isBetween(whole.bytes(), whole.bytes() + 1024);

    assertRefused(last, "is part 3 of 3. Name the first part, " + first);
    assertRefused(Files.copy(first, folder.resolve("renamed.gguf")), "was renamed");
    Files.delete(last);
    assertRefused(first, "lacks part 3 of 3. Put " + last.getFileName());
    Files.copy(first, last);
    assertRefused(first, "holds part 1, not part 3");
  }

  @ParameterizedTest
  @CsvSource({
    "m.gguf, '', it is empty",
    "m.gguf, {}, is not a GGUF file",
    "m.gguf, some text, is not a GGUF file",
    "m.gguf, version https://git-lfs.github.com/spec/v1, Run git lfs pull",
    "m.gguf, <!DOCTYPE html>, is a web page",
    "m.safetensors, some weights, convert_hf_to_gguf.py",
    "m.gguf, GGUF, is cut short"
  })
  void namesAnImpostor(String name, String content, String message) throws IOException {
    assertRefused(Files.writeString(folder.resolve(name), content), message);
  }

  @Test
  void namesAPathThatIsNoFile() throws IOException {
    assertRefused(folder.resolve("missing.gguf"), "does not exist");
    assertRefused(folder, "is a folder");
    Path link = Files.createSymbolicLink(folder.resolve("link.gguf"), folder.resolve("gone"));
    assertRefused(link, "is a link to a file that does not exist");
    assertRefused(folder, "such as " + link);
  }

  @Test
  void namesAGgufThatIsNoLanguageModel() {
    Path file = folder.resolve("m.gguf");
    assertRefused(new SampleGguf().writeTo(file), "holds no weights");
    assertRefused(
        new SampleGguf().with("general.type", MetadataValue.of("adapter")).writeTo(file), "--lora");
    assertRefused(
        new SampleGguf().with(Metadata.ARCHITECTURE, MetadataValue.of("clip")).writeTo(file),
        "--mmproj");
  }

  @ParameterizedTest
  @CsvSource({
    "4, 1, is GGUF version 1",
    "4, 50331648, is big-endian",
    "8, 65537, lists 65537 tensors",
    "16, -1, keys (the limit",
    "24, 134217729, over the limit of 128 MiB"
  })
  void refusesAHeaderBeyondItsLimits(int offset, int number, String message) throws IOException {
    byte[] bytes = Files.readAllBytes(RealServer.model("synthetic:tiny"));
    ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).putInt(offset, number);
    assertRefused(Files.write(folder.resolve("m.gguf"), bytes), message);
  }

  @Test
  void noticesAFileCutAtAnyLength() throws IOException {
    Path file = Files.copy(RealServer.model("synthetic:tiny"), folder.resolve("m.gguf"));
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      for (long length = open.length() - GgufFile.DEFAULT_ALIGNMENT;
          length >= 4;
          length = length * 15 / 16) {
        open.setLength(length);
        assertRefused(file, "is cut short");
      }
    }
  }

  @Test
  void aDamagedHeaderIsReadOrRefusedButNeverCrashes() throws IOException {
    Path file =
        new SampleGguf()
            .with("block_count", 2)
            .with("attention.head_count", 2)
            .with("expert_count", 4)
            .with("general.alignment", MetadataValue.of(32))
            .with("split.count", MetadataValue.of(1))
            .with("tokenizer.ggml.model", MetadataValue.of("gpt2"))
            .with("tokenizer.ggml.tokens", MetadataValue.ofStrings(List.of("a", "Ã©")))
            .with("tokenizer.ggml.token_type", MetadataValue.ofInts(1, 1))
            .tensors(8, "output.weight", "blk.0.attn_k.weight", "blk.1.ffn_up_exps.weight")
            .writeTo(folder.resolve("m.gguf"));
    byte[] sound = Files.readAllBytes(file);
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 3000; i++) {
      byte[] bytes = sound.clone();
      bytes[i % bytes.length] =
          (byte) (random.nextBoolean() ? random.nextInt(14) : random.nextInt());
      try {
        ModelFile model = ModelFile.read(Files.write(file, bytes));
        assertThat(model.fingerprint()).hasSize(64);
        assertThat(model.unprintableTokens()).isSorted();
        assertThat(model.weightBytesPerToken()).isBetween(0L, model.bytes());
        assertThat(model.kvBytesPerToken(512, "f16", "f16")).isNotNegative();
      } catch (TokenbandException e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(500, 2500);
  }

  private static void runTool(String name, Object... args) {
    List<String> command = new ArrayList<>();
    command.add(RealServer.binary().sibling(name).orElseThrow().toString());
    Arrays.stream(args).map(String::valueOf).forEach(command::add);
    Programs.Result result = Programs.run(command, Duration.ofMinutes(1));
    assertThat(result.succeeded()).as(result.output()).isTrue();
  }

  private static void assertRefused(Path file, String message) {
    assertThatThrownBy(() -> ModelFile.read(file))
        .isInstanceOf(TokenbandException.class)
        .hasMessageStartingWith("The model ")
        .hasMessageContaining(message);
  }
}
