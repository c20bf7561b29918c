package dev.tokenband.internal.server.llama.gguf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.testing.OtherJvm;
import dev.tokenband.testing.RealServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntheticModelsTest {
  @TempDir Path cache;

  /** Baselines depend on these bytes. A change also needs a new SyntheticModels.VERSION. */
  @ParameterizedTest
  @CsvSource({
    "dense, 957f7d7383855fe67892f6cb60caf91cc0c9a67bef91abbc7873c7337facdf7a",
    "tiny, a63e8f90de19aefb27b167c814a78b42ce329b806a4956bf779e70763a487080",
    "moe, b798c5a42df3a77535212093a771be04f1bea277bd0393e2bc3fe7b4002eadc6",
    "mtp, 97a7149f5acf62d0a0bbd281606b5370f96e01098f81ab8ae50e647c310b458e"
  })
  void writesTheSameBytesEachTime(String kind, String sha256) {
    assertThat(Hashes.sha256(SyntheticModels.cached("synthetic:" + kind, cache))).isEqualTo(sha256);
  }

  @Test
  void everyOptionGivesAnotherModel() {
    Stream<String> fingerprints =
        Stream.of("seed=1", "seed=2", "layers=2", "ffn=64", "context=512", "experts=4", "active=1")
            .map(option -> SyntheticModels.cached("synthetic:moe,width=32," + option, cache))
            .map(file -> ModelFile.read(file).fingerprint());

    assertThat(fingerprints).hasSize(7).doesNotHaveDuplicates();
  }

  @Test
  void reusesTheFileHoweverTheSpecIsSpelled() throws IOException {
    Path file = SyntheticModels.cached("synthetic:tiny,layers=2,seed=3", cache);
    Object identity = Files.readAttributes(file, BasicFileAttributes.class).fileKey();

    assertThat(SyntheticModels.cached(" Synthetic:Tiny, seed = 3, width=32, LAYERS=2", cache))
        .isEqualTo(file);
    assertThat(Files.readAttributes(file, BasicFileAttributes.class).fileKey()).isEqualTo(identity);
  }

  @Test
  void rewritesACachedFileThatIsCutShort() throws IOException {
    Path file = SyntheticModels.cached("synthetic:tiny", cache);
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length - 1000));

    assertThat(SyntheticModels.cached("synthetic:tiny", cache)).hasBinaryContent(whole);
  }

  @Test
  void twoJvmsGetTheSameWholeFile() {
    var first = OtherJvm.start(Writer.class, Map.of(), cache);
    var second = OtherJvm.start(Writer.class, Map.of(), cache);
    String expected = Hashes.sha256(RealServer.model("synthetic:moe"));

    assertThat(first.join().output()).endsWith(expected);
    assertThat(second.join().output()).endsWith(expected);
    assertThat(cache.resolve("models")).isDirectoryNotContaining("glob:**/.partial*");
  }

  static final class Writer {
    private Writer() {}

    public static void main(String[] args) {
      System.out.print(Hashes.sha256(SyntheticModels.cached("synthetic:moe", Path.of(args[0]))));
    }
  }

  @Test
  void takesTheVocabularyOfAnotherFileAndFollowsItsChanges() {
    Path source = cache.resolve("words, many.gguf");
    String spec = "synthetic:tiny,vocab=" + source + ",layers=2";

    new SampleGguf()
        .with("tokenizer.ggml.tokens", MetadataValue.ofStrings(List.of("a", "</s>")))
        .writeTo(source);
    assertThat(ModelFile.read(SyntheticModels.cached(spec, cache)).unprintableTokens())
        .containsExactly(1);

    new SampleGguf()
        .with("tokenizer.ggml.tokens", MetadataValue.ofStrings(List.of("</s>", "a")))
        .writeTo(source);
    assertThat(ModelFile.read(SyntheticModels.cached(spec, cache)).unprintableTokens())
        .containsExactly(0);

    new SampleGguf().writeTo(source);
    assertThatThrownBy(() -> SyntheticModels.cached(spec, cache))
        .hasMessageContaining("holds no vocabulary");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      synthetic:huge                    | Use one of synthetic:dense, synthetic:tiny
      synthetic:                        | no such embedded model
      synthetic:dense layers=2          | with options after a comma
      synthetic:dense,layer=2           | has no option layer. Use layers, width, ffn, context, seed, vocab.
      synthetic:dense,experts=4         | synthetic:dense has no option experts
      synthetic:dense,layers=0          | layers is 0. Use a whole number from 1 to 256.
      synthetic:dense,layers=2.5        | layers is 2.5
      synthetic:dense,layers=           | layers has no value
      synthetic:dense,layers=2,layers=3 | layers is given twice
      synthetic:dense,width=96          | Use 32 or a multiple of 64.
      synthetic:dense,ffn=100           | Use a multiple of 32.
      synthetic:moe,experts=4,active=5  | from 1 to 4
      synthetic:mtp,layers=3            | from 4 to 256
      """)
  void namesWhatIsWrongWithASpec(String spec, String message) {
    assertThat(SyntheticModels.isSpec(spec)).isTrue();
    assertThatThrownBy(() -> SyntheticModels.validate(spec))
        .isInstanceOf(TokenbandException.class)
        .hasMessageContainingAll(spec, message);
  }

  @Test
  void refusesToFillTheDisk() {
    assertThatThrownBy(
            () ->
                SyntheticModels.write(
                    "synthetic:moe,width=8192,experts=256", cache.resolve("m.gguf")))
        .hasMessageContaining("over the limit of 64");
    assertThat(cache).isEmptyDirectory();
  }
}
