package dev.tokenband.internal.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CorpusTest {
  private static final String TEXT = "Café 𝄞 one\ntwo";

  @TempDir Path folder;

  private Corpus saved(String text, String charset) throws IOException {
    return Corpus.of(Files.write(folder.resolve("corpus.txt"), text.getBytes(charset)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void howAFileWasSavedChangesNoPrompt(String charset) throws IOException {
    String plain = saved(TEXT, "UTF-8").text(3, 200);

    assertThat(plain).contains(TEXT);
    for (String lineEnd : List.of("\n", "\r\n", "\r")) {
      String text = "\uFEFF" + (TEXT + "\n").replace("\n", lineEnd);
      assertThat(saved(text, charset).text(3, 200)).isEqualTo(plain);
    }
  }

  @Test
  void noCutSplitsACharacter() throws IOException {
    Corpus corpus = saved("𝄞".repeat(7), "UTF-8");

    assertThat(IntStream.range(0, 50).mapToObj(i -> corpus.text(i - 25, 20 + i)))
        .allMatch(text -> UTF_8.newEncoder().canEncode(text));
  }

  @Test
  void whatIsNoTextIsRefused() {
    assertThatThrownBy(() -> saved("Café", "ISO-8859-1")).hasMessageContaining("Save it as UTF-8");
    assertThatThrownBy(() -> saved(" \n", "UTF-8")).hasMessageContaining("holds no text");
    assertThatThrownBy(() -> saved("one", "UTF-16LE")).hasMessageContaining("a NUL character");
    assertThatThrownBy(() -> Corpus.of(folder)).hasMessageStartingWith("Cannot read the corpus");
  }
}
