package dev.tokenband.internal.run.answers;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Checkup;
import dev.tokenband.Context;
import dev.tokenband.Embeddings;
import dev.tokenband.ExpectBaseline;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectSameAnswers;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Receipt;
import dev.tokenband.Requests;
import dev.tokenband.Tokenband;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.AnswerRecord.Allowance;
import dev.tokenband.internal.core.result.AnswerRecord.Basis;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.Scripts;
import dev.tokenband.testing.Spoiled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The guard on answers, on the real server with an embedded model. Memory is compared beside it,
 * since that needs no quiet machine.
 */
@NeedsServer
class SameAnswersTest {
  private static final String MODEL = "synthetic:dense,width=64,layers=2";

  private static final String NEWLINES = "--grammar 'root ::= [\\n]+'";

  /** Changes the answers by more than rounding, but does not break them. */
  private static final String LOSSY = "--rope-freq-base 9000";

  @TempDir Path output;

  @LlamaServer(model = MODEL, args = "-t 1 ${flags...:}")
  @Context(64)
  @Workload(tokens = 256, repeats = 1, warmups = 0)
  static class Suite {
    @Test
    @ExpectNoSlowerThan(args = "-t 1", metrics = Metric.PEAK_RSS_MIB, detect = 0.999)
    void otherFlags() {}

    @Test
    @ExpectNoSlowerThan(args = "-t 1", metrics = Metric.PEAK_RSS_MIB, detect = 0.999)
    @ExpectSameAnswers
    void roundingOnly() {}

    @Test
    @LlamaServer(binary = "${build}", model = MODEL, args = "-t 1")
    @ExpectNoSlowerThan(
        release = Binaries.DEFAULT_RELEASE,
        metrics = Metric.PEAK_RSS_MIB,
        detect = 0.999)
    void otherBuild() {}

    @Test
    @Context(256)
    @Checkup(only = "short")
    @ExpectNoSlowerThan(args = "-t 1", detect = 0.9)
    void checkup() {}

    @Test
    @Requests(file = "${file}")
    @ExpectNoSlowerThan(args = "-t 1", metrics = Metric.PEAK_RSS_MIB, detect = 0.999)
    void ownRequests() {}

    @Test
    @LlamaServer(
        model = "synthetic:mtp",
        args = "-t 1 --spec-type draft-mtp --spec-draft-p-min 0 ${flags...:}")
    @Workload(tokens = 32)
    @ExpectNoSlowerThan(args = "-t 1", metrics = Metric.PEAK_RSS_MIB, detect = 0.999)
    @ExpectSameAnswers
    void drafts() {}

    @Test
    @Embeddings
    @ExpectNoSlowerThan(args = "-t 1 --pooling mean", metrics = Metric.PEAK_RSS_MIB, detect = 0.999)
    void embeddings() {}

    @Test
    @LlamaServer(model = MODEL + "${weights:}", args = "-t 1 -np 1")
    @Embeddings(rerank = true, batch = 3)
    @ExpectSameAnswers
    @ExpectNoSlowerThan(model = MODEL, metrics = Metric.PEAK_RSS_MIB, detect = 0.999)
    void scores() {}

    @Test
    @ExpectBaseline(file = "${file}", tolerance = 0.999, metrics = Metric.PEAK_RSS_MIB)
    @ExpectSameAnswers
    void nightly() {}

    @Test
    @ExpectSameAnswers
    void alone() {}
  }

  private Gate gate(String flags) {
    return new Gate(Suite.class, output).set("flags", flags);
  }

  private Tokenband compared(String flags) {
    return Tokenband.test("answers")
        .set("tokenband.output", output.toString())
        .llamaServer(
            server -> server.release(Binaries.DEFAULT_RELEASE).model(MODEL).args("-t 1 " + flags))
        .context(64)
        .workload(workload -> workload.tokens(256))
        .expectNoSlowerThan(
            reference -> reference.args("-t 1").metrics(Metric.PEAK_RSS_MIB).detect(0.999));
  }

  @Test
  void aServerThatAnswersOnlyNewlinesFailsAfterTwoLoads() {
    Gate.Result result = gate(NEWLINES).run("otherFlags");

    assertThat(result.failure())
        .startsWith(
            "REGRESSION answers: they differ from those of flags -t 1 even on short prompts: divergence ")
        .contains("The floor is ", "under test: \"\\n\\n\\n", "What differed", "--grammar");
    assertThat(result.receipt().comparison().loads()).isEqualTo(2);
    assertThat(result.receipt().verdicts()).noneMatch(verdict -> verdict.outcome() == Outcome.VOID);
  }

  @Test
  void soItDoesInACheckup() {
    assertThat(gate(NEWLINES).run("checkup").failure()).startsWith("REGRESSION answers");
  }

  @Test
  void aChosenLossPassesWithItsFigure() {
    Gate.Result result = gate(LOSSY).run("otherFlags").passed();

    assertThat(result.printed())
        .containsPattern("answers +they differ .* by more than rounding: divergence 0\\.");
  }

  @Test
  void theSameLossFailsWhereOnlyTheBuildDiffers() {
    Path build = Scripts.wrapper(output, "exec \"$real\" \"$@\" " + LOSSY);

    assertThat(gate("").set("build", build).run("otherBuild").failure())
        .startsWith("REGRESSION answers");
  }

  @Test
  void theLineThatAFailureOffersAcceptsTheChange() {
    Matcher offer =
        Pattern.compile("maxDivergence = ([\\d.]+)")
            .matcher(gate(LOSSY).run("roundingOnly").failure());
    assertThat(offer.find()).isTrue();

    Receipt accepted =
        compared(LOSSY)
            .expectSameAnswers(answers -> answers.maxDivergence(Double.parseDouble(offer.group(1))))
            .verify();

    assertThat(ResultFiles.read(accepted.path()).receipt().answers().allowance())
        .isEqualTo(Allowance.DECLARED);
  }

  @Test
  void anInfiniteLimitAsksNoQuestions() {
    Receipt receipt =
        compared(LOSSY)
            .expectSameAnswers(answers -> answers.maxDivergence(Double.POSITIVE_INFINITY))
            .verify();

    assertThat(ResultFiles.read(receipt.path()).receipt().answers()).isNull();
  }

  @Test
  void otherKernelsAreOnlyRounding() {
    assertThat(gate("-fa off").run("roundingOnly").passed().printed())
        .contains("but for rounding", "by the probabilities of both sides");
  }

  @Test
  void aServerThatDraftsIsJudgedByTheReference() {
    assertThat(gate("").run("drafts").passed().receipt().answers().basis())
        .isEqualTo(Basis.ONE_SIDE);
    assertThat(gate(NEWLINES).run("drafts").failure()).startsWith("REGRESSION answers");
  }

  @Test
  void embeddingsAreComparedByTheirValues() {
    assertThat(gate("--pooling mean -fa off").run("embeddings").passed().printed())
        .contains("by their values");
    assertThat(gate("--pooling last").run("embeddings").failure()).startsWith("REGRESSION answers");
  }

  @Test
  void soAreRerankScores() {
    assertThat(gate("").run("scores").passed().printed())
        .contains("but for rounding", "by their values");
    assertThat(gate("").set("weights", ",seed=7").run("scores").failure())
        .startsWith("REGRESSION answers");
  }

  @Test
  void aUsersRequestsAreAskedAndReachNoFile() throws IOException {
    Path file = output.resolve("requests.jsonl");
    Files.writeString(
        file,
        IntStream.range(0, 5)
            .mapToObj(i -> "{\"prompt\": \"zanzibar marmalade " + i + "\", \"max_tokens\": 8}\n")
            .collect(joining()));

    Gate.Result result = gate("--rope-freq-base 100").set("file", file).run("ownRequests");

    assertThat(result.failure())
        .containsPattern("on your requests +\\d")
        .doesNotContain("zanzibar");
    try (Stream<Path> written = Files.walk(output)) {
      assertThat(written.filter(Files::isRegularFile).filter(each -> !each.equals(file)))
          .isNotEmpty()
          .noneMatch(each -> KernelFiles.read(each).contains("zanzibar"));
    }
  }

  @Test
  void aBaselineNeedsNoSecondServer() throws IOException {
    Path file = output.resolve("kept/baselines.json");
    gate("").set("file", file).set("tokenband.record", true).run("nightly").passed();

    assertThat(gate("-fa off").set("file", file).run("nightly").passed().printed())
        .contains("they are those of the baseline");
    assertThat(gate(LOSSY).set("file", file).run("nightly").failure())
        .startsWith("REGRESSION answers: they differ from those of the baseline")
        .contains("-Dtokenband.record=true");

    Path answers;
    try (Stream<Path> files = Files.list(output.resolve("kept/baselines-answers"))) {
      answers = files.findFirst().orElseThrow();
    }
    Files.writeString(answers, Files.readString(answers).substring(0, 1000));
    assertThat(gate("").set("file", file).run("nightly").error()).contains("are damaged");
    Files.delete(answers);
    assertThat(
            new Gate(Suite.class, output.resolve("again")).set("file", file).run("nightly").error())
        .startsWith("VOID answers: none are recorded");
  }

  @Test
  void aTemplateThatPrintsTheDateDoesNotAgeABaseline() throws IOException {
    Path file = output.resolve("baselines.json");
    String dated =
        "{{ strftime_now('%%Y') }} %s {%% for m in messages %%}{{ m.content }} {%% endfor %%}";
    Path template = Files.writeString(output.resolve("chat.jinja"), dated.formatted("Monday"));
    String flags = "--chat-template-file " + template;
    gate(flags).set("file", file).set("tokenband.record", true).run("nightly").passed();

    Files.writeString(template, dated.formatted("Tuesday"));

    assertThat(gate(flags).set("file", file).run("nightly").passed().receipt().answers().basis())
        .isEqualTo(Basis.BOTH_SIDES);
  }

  @Test
  void theAnnotationAloneIsRefused() {
    assertThat(gate("").run("alone").error()).contains("has nothing to compare the answers with");
  }

  @ParameterizedTest
  @Tag("zoo")
  @CsvSource({
    "ALWAYS, even on short prompts:",
    "DEPTH, only at depth:",
    "BATCH, only in batches:",
    "CACHED, only behind a cached prompt:"
  })
  void spoiledLogitsAreNamedByWhereTheyShow(Spoiled where, String named) {
    Tokenband test =
        Tokenband.test("spoiled")
            .set("tokenband.output", output.toString())
            .llamaServer(
                server ->
                    server
                        .release(Binaries.DEFAULT_RELEASE)
                        .model(MODEL)
                        .args("-t 1")
                        .env(where.env(2)))
            .context(600)
            .concurrency(load -> load.value(4))
            .workload(workload -> workload.tokens(256))
            .expectNoSlowerThan(
                reference ->
                    reference
                        .env(Spoiled.NOWHERE.env(0))
                        .metrics(Metric.PEAK_RSS_MIB)
                        .detect(0.999))
            .expectSameAnswers(answers -> {});

    assertThatThrownBy(test::verify)
        .hasMessageStartingWith("REGRESSION answers")
        .hasMessageContaining(named);
  }
}
