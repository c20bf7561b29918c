package dev.tokenband.internal.server.llama.gguf;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.CompatServers;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.RealVocabularies;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The embedded models in real servers. */
@NeedsServer
class ServedModelsTest {
  private static final String ENDING = " and the boats came home before the rain";
  private static final List<String> WORDS =
      Words.split(Disk.resource(Vocabulary.class, "words.txt"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dense",
        "tiny",
        "moe",
        "mtp",
        "tiny,layers=21,width=192,ffn=96",
        "moe,experts=3,active=3,width=32",
        "mtp,layers=6,width=64",
        "mtp,width=384"
      })
  void speakWholeWordsThatDependOnThePrompt(String spec) throws Exception {
    assertSpeaks(RealServer.binary(), spec);
  }

  @Tag("compat")
  @ParameterizedTest
  @FieldSource("dev.tokenband.testing.CompatServers#RELEASES")
  void loadOnEveryRelease(String release) throws Exception {
    for (String spec : List.of("dense", "tiny", "moe")) {
      assertSpeaks(CompatServers.release(release), spec);
    }
  }

  @Test
  @Tag("compat")
  void runOnTheCudaBuildWithoutAGpu() throws Exception {
    try (BareServer server =
        new BareServer(CompatServers.cuda(), RealServer.model("synthetic:tiny"))) {
      assertThat(Words.split(server.complete(ENDING).path("content").asText()))
          .hasSize(24)
          .isSubsetOf(WORDS);
      assertThat(server.log()).contains("CUDA : ARCHS");
    }
  }

  private static void assertSpeaks(ServerBinary binary, String spec) throws Exception {
    try (BareServer server = new BareServer(binary, RealServer.model("synthetic:" + spec))) {
      String first = server.complete("A cold wind rose" + ENDING).path("content").asText();
      String second =
          server.complete("Nobody saw the lighthouse" + ENDING).path("content").asText();
      JsonNode chat =
          server.post(
              "/v1/chat/completions",
              Map.of(
                  "messages",
                  List.of(Map.of("role", "user", "content", "Hello")),
                  "max_tokens",
                  8));

      assertThat(Words.split(first)).hasSize(24).isSubsetOf(WORDS);
      assertThat(second).isNotEqualTo(first);
      assertThat(Words.split(chat.at("/choices/0/message/content").asText()))
          .hasSize(8)
          .isSubsetOf(WORDS);
    }
  }

  @Test
  void tokenizeEachWordAsOneTokenAndAnyTextWithoutLoss() throws Exception {
    try (BareServer server =
        new BareServer(RealServer.binary(), RealServer.model("synthetic:tiny"))) {
      assertThat(tokens(server, String.join(" ", WORDS)))
          .hasSameSizeAs(WORDS)
          .doesNotHaveDuplicates();

      String text = "Zoë's 3 kayaks drifted past 東京.";
      JsonNode back = server.post("/detokenize", Map.of("tokens", tokens(server, text)));
      assertThat(back.path("content").asText().strip()).isEqualTo(text);
    }
  }

  @Test
  void mtpHasADraftHeadThatDrafts() throws Exception {
    try (BareServer server =
        new BareServer(
            RealServer.binary(),
            RealServer.model("synthetic:mtp"),
            "--spec-type",
            "draft-mtp",
            "--spec-draft-p-min",
            "0")) {
      assertThat(server.complete(ENDING).at("/timings/draft_n").asInt()).isPositive();
    }
  }

  @ParameterizedTest
  @EnumSource(RealVocabularies.class)
  void aRealVocabularyGivesWholeTextOnceUnprintableTokensAreBanned(RealVocabularies vocabulary)
      throws Exception {
    List<?> bans =
        ModelFile.read(vocabulary.model()).unprintableTokens().stream()
            .map(id -> List.<Object>of(id, false))
            .toList();
    try (BareServer server = new BareServer(RealServer.binary(), vocabulary.model())) {
      JsonNode reply =
          server.post(
              "/completion",
              Map.of(
                  "prompt",
                  ENDING,
                  "n_predict",
                  300,
                  "temperature",
                  0,
                  "logit_bias",
                  bans,
                  "return_tokens",
                  true));

      assertThat(tokens(server, "international")).hasSize(1);
      assertThat(reply.path("tokens")).hasSize(300);
      assertThat(reply.path("content").asText()).isNotBlank();
    }
  }

  @ParameterizedTest
  @CsvSource({"dense, f16, f16", "moe, f32, f16", "mtp, q8_0, q4_0"})
  void theCacheBytesAreThoseThatTheServerAllocates(String kind, String keyType, String valueType)
      throws Exception {
    Path model = RealServer.model("synthetic:" + kind);
    double mib =
        ModelFile.read(model).kvBytesPerToken(1024, keyType, valueType) / (double) (1 << 20);
    try (BareServer server =
        new BareServer(
            RealServer.binary(),
            model,
            "-lv",
            "4",
            "-fa",
            "on",
            "-ctk",
            keyType,
            "-ctv",
            valueType)) {
      server.complete(ENDING);
      assertThat(server.log())
          .containsPattern("llama_kv_cache: size = +" + Numbers.fixed(mib, 2) + " MiB");
    }
  }

  private static List<JsonNode> tokens(BareServer server, String text) {
    List<JsonNode> ids = new ArrayList<>();
    server.post("/tokenize", Map.of("content", text)).path("tokens").forEach(ids::add);
    return ids;
  }
}
