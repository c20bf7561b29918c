package dev.tokenband.features.workloads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Concurrency;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Requests;
import dev.tokenband.Tokenband;
import dev.tokenband.Workload;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Users' files, replayed on a real server. */
@NeedsServer
class RequestsTest {
  private static final String MODEL = "synthetic:dense,width=64,layers=1";

  @TempDir Path output;

  @LlamaServer(model = "${model}", args = "-t 1 ${flag:--metrics}")
  @Workload(tokens = 4, repeats = 2, warmups = 0)
  @Requests(file = "${file}")
  static class Suite {
    @Test
    @ExpectBand(metric = Metric.TTFT_MS, max = 1e6)
    void replay() {}

    @Test
    @LlamaServer(
        model = "${model}",
        args = {"-t 1 --chat-template-file", "${template}"})
    @ExpectBand(metric = Metric.TTFT_MS, max = 1e6)
    void onAStrictTemplate() {}

    @Test
    @Workload(repeats = 1, warmups = 0)
    @Requests(file = "${file}", scale = 0.02, limit = 12)
    @ExpectBand(metric = Metric.TTFT_MS, max = 1e6)
    void scaled() {}

    @Test
    @Requests(file = "${file}", scale = 0.25)
    @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.8)
    void hits() {}

    @Test
    @Concurrency(1)
    @Requests(file = "${file}", scale = 0.25)
    @ExpectNoSlowerThan(args = "-t 1", metrics = Metric.CACHE_HIT_RATE, detect = 0.3)
    void comparedUnderLoad() {}

    @Test
    @LlamaServer(model = "${model}", args = "-t 1 --spec-type ngram-mod")
    @ExpectBand(metric = Metric.TTFT_MS, max = 1e6)
    void learnsTheAnswers() {}
  }

  @Test
  void draftingOnACorpusThatRepeatsWithinAPromptIsNotJudged(@TempDir Path corpora)
      throws IOException {
    Path corpus =
        Files.writeString(
            corpora.resolve("short.txt"), "The river runs past the old mill. ".repeat(3));
    Tokenband test =
        Tokenband.test("short")
            .set("tokenband.output", corpora.toString())
            .llamaServer(
                server ->
                    server
                        .binary(RealServer.binary().executable().toString())
                        .model("synthetic:tiny")
                        .args("-t 1 --spec-type ngram-mod"))
            .workload(workload -> workload.corpus(corpus.toString()))
            .expectBand(band -> band.min(0.01));

    assertThatThrownBy(test::verify)
        .hasMessageStartingWith("VOID drafting: the corpus is shorter than a prompt");
  }

  private Gate gate(Object file) {
    return new Gate(Suite.class, output).set("model", MODEL).set("file", file);
  }

  private static Path fixture(String name) {
    return Path.of("fixtures", "requests", name);
  }

  private String allOutput() throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> paths = Files.walk(output)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        all.append(new String(Files.readAllBytes(file), UTF_8));
      }
    }
    return all.toString();
  }

  private static List<JsonNode> rawRows(Gate.Result result) throws IOException {
    List<JsonNode> rows = new ArrayList<>();
    for (String line : result.file("inner-rows.jsonl").lines().toList()) {
      rows.add(Json.parse(line));
    }
    return rows;
  }

  @Test
  void draftingThatHasLearntTheAnswersIsNotJudged() {
    assertThat(gate(fixture("chat.jsonl")).run("learnsTheAnswers").error())
        .startsWith("VOID drafting: with ngram-mod the server learns");
  }

  @Test
  void everyLayoutReplaysAndNoPromptOrAnswerIsStored(@TempDir Path folder) throws IOException {
    StringBuilder rows = new StringBuilder();
    for (String name :
        List.of(
            "chat.jsonl",
            "batch.jsonl",
            "vllm-custom.jsonl",
            "sharegpt.json",
            "aiperf-single.jsonl",
            "aiperf-multi.jsonl")) {
      rows.append(Files.readString(fixture(name)));
    }

    Gate.Result result =
        gate(Files.writeString(folder.resolve("all"), rows)).run("replay").passed();

    assertThat(allOutput() + result.printed())
        .contains("median of 13 requests")
        .doesNotContain("Zanzibar");
    assertThat(result.receipt().warnings()).anyMatch(text -> text.contains("1 row is left out"));
    assertThat(rawRows(result))
        .hasSizeGreaterThan(1)
        .allMatch(row -> row.get("text").asText().isEmpty() && row.get("ids").isEmpty());
  }

  @Test
  void aShareGptChatThatWasCutAnywhereSuitsAStrictTemplate(@TempDir Path folder)
      throws IOException {
    Path template =
        Files.writeString(
            folder.resolve("strict.jinja"),
            """
            {% for message in messages %}
            {% if (message.role == 'user') != (loop.index0 % 2 == 0) and 'river' in message.content %}
            {{ raise_exception('Roles must alternate') }}
            {% endif %}
            <{{ message.role }}>{{ message.content }}
            {% endfor %}
            <assistant>
            """);
    Path file =
        Files.writeString(
            folder.resolve("cut"),
            """
            {"conversations": [{"from": "gpt", "value": "The river is long."},
              {"from": "human", "value": "Which river?"}, {"from": "gpt", "value": "The Mwera."}]}
            {"conversations": [{"from": "human", "value": "Name a river."},
              {"from": "human", "value": "Any river."}, {"from": "gpt", "value": "The Mwera."}]}
            """);

    Gate.Result result = gate(file).set("template", template).run("onAStrictTemplate").passed();

    assertThat(result.receipt().warnings())
        .anyMatch(text -> text.contains("1 row is sent without the answer that stands before"));
  }

  @Test
  void aRepeatFindsNothingOfTheOneBefore(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("one"), "{\"prompt\":\"" + "the river ".repeat(200) + "\"}");

    assertThat(rawRows(gate(file).run("replay").passed()))
        .hasSizeGreaterThan(1)
        .allSatisfy(
            row -> assertThat(row.at("/server/evaluated_tokens").asInt()).isGreaterThan(400));
  }

  @Test
  void hitsAreHeldAgainstWhatTheTraceAllows() {
    gate(fixture("mooncake.jsonl")).run("hits").passed();
    Gate lost = gate(fixture("mooncake.jsonl")).set("flag", "--no-cache-prompt");
    assertThat(lost.run("hits").failure())
        .startsWith("REGRESSION cache hit rate at 285: 0.00")
        .contains("512 of 512 tokens that the server had seen were evaluated again");
    // Only the third row can hit, so this also shows that a round takes the whole file.
    assertThat(lost.run("comparedUnderLoad").failure()).startsWith("REGRESSION cache hit rate");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mooncake-conversation-200.jsonl", "azure-2023-code-1000.csv"})
  void aPublicTraceReplaysScaled(String name) {
    assertThat(gate(Shared.file("traffic/" + name)).run("scaled").passed().file("receipt.json"))
        .contains("median of 12 requests");
  }

  @Test
  void aRowThatCannotFitIsNamed(@TempDir Path folder) throws IOException {
    String small = MODEL + ",context=256";
    assertThat(gate(fixture("azure.csv")).set("model", small).run("replay").error())
        .contains(
            "Line 2 of fixtures/requests/azure.csv needs at least 407 tokens",
            "the model allows 256");

    // One long word, whose tokens only the server can count.
    Path file =
        Files.writeString(
            folder.resolve("long"),
            "{\"prompt\":\"a\"}\n{\"prompt\":\"" + "Zanzibar".repeat(200) + "\"}");
    assertThat(gate(file).set("model", small).run("replay").error())
        .contains("Line 2 of " + file + " does not fit the server's context");
    assertThat(allOutput()).doesNotContain("Zanzibar");
  }
}
