package dev.tokenband.internal.server.llama;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.LlamaServer;
import dev.tokenband.Server;
import dev.tokenband.internal.server.client.Corpus;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsServer
class LlamaPromptsTest {
  @TempDir Path folder;

  @LlamaServer(model = "synthetic:tiny")
  static class Suite {
    @Test
    void prompts(Server server) {
      Http http =
          new Http(
              new Endpoint(server.uri(), server.socket().orElse(null), server.apiKey().orElse("")));
      LlamaPrompts prompts = new LlamaPrompts(new LlamaTokenizer(http), Corpus.of(null), false);

      List<Prompt> made =
          IntStream.range(-10, 40).mapToObj(serial -> prompts.prompt(200, serial)).toList();

      assertThat(made)
          .allMatch(prompt -> prompt.ids().size() == 200 && Set.copyOf(prompt.ids()).size() > 40);
      assertThat(made)
          .extracting(prompt -> prompt.ids().get(1))
          .as("the token after BOS")
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void promptsAreExactVariedAndDifferFromTheFirstToken() {
    new Gate(Suite.class, folder).run("prompts").passed();
  }

  @Test
  void theBuiltInTextNeverChanges() {
    assertThat(Hashes.sha256(Corpus.of(null).text(3, 100_000)))
        .isEqualTo("3c052a71e424d7d9907a682ce30bd104f1a51d7c227e7f8de7f6c4c930fba577");
  }

  @Test
  void aCorpusReadsTheSameHoweverItWasSaved() throws IOException {
    String text = "naïve 😀 text\nof two lines";
    Path clean = Files.writeString(folder.resolve("clean"), text);
    Path windows =
        Files.writeString(
            folder.resolve("windows"),
            "\uFEFF" + text.replace("\n", "\r\n"),
            StandardCharsets.UTF_16LE);

    assertThat(Corpus.of(windows).text(1, 200))
        .isEqualTo(Corpus.of(clean).text(1, 200))
        .contains(text);
  }

  @Test
  void aCorpusWithoutUsableTextIsRefused() throws IOException {
    Path empty = Files.writeString(folder.resolve("empty"), " \n");
    Path latin =
        Files.writeString(folder.resolve("latin"), "café au lait", StandardCharsets.ISO_8859_1);

    assertThatThrownBy(() -> Corpus.of(empty)).hasMessageContaining("holds no text");
    assertThatThrownBy(() -> Corpus.of(latin)).hasMessageContaining("not valid UTF-8");
  }
}
