package dev.tokenband.features.comparisons;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Checkup;
import dev.tokenband.Context;
import dev.tokenband.ExpectBaseline;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectSameAnswers;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.OpenAiServer;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.server.llama.gguf.ModelAddOns;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.Zoo;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Short check-ups of the real server. The differences are manifold, and detect is wide. */
@NeedsServer
class CheckupTest {
  private static final String SMALL = "synthetic:dense,width=64,layers=4";

  @TempDir Path output;

  @LlamaServer(model = "${model:" + SMALL + "}", args = "-t 1 ${flag:}")
  @Checkup(only = "${only:}")
  @Context(256)
  static class Suite {
    @Test
    void profile() {}

    @Test
    @ExpectNoSlowerThan(model = SMALL, args = "-t 1", detect = 0.3)
    void compared() {}

    @Test
    @LlamaServer(
        model = SMALL,
        args = {"-t 1", "${flag:}", "${value:}"},
        env = {"${zoo.0}", "${zoo.1}", "${zoo.2}"})
    @ExpectNoSlowerThan(
        env = {},
        detect = 0.3)
    void planted() {}

    @Test
    @OpenAiServer(
        command = "${binary} -m ${file} -t 1 -c 1024 --embeddings --pooling mean --port {port}",
        env = {"${zoo.0}", "${zoo.1}", "${zoo.2}"})
    @ExpectNoSlowerThan(
        env = {},
        detect = 0.3)
    void embedsToo() {}

    @Test
    @LlamaServer(model = SMALL, args = "-t 1 --chat-template-file ${template}")
    @ExpectNoSlowerThan(args = "-t 1", detect = 0.3)
    @ExpectSameAnswers(maxDivergence = Double.POSITIVE_INFINITY)
    void templated() {}

    @Test
    @LlamaServer(
        model = SMALL,
        args = "-t 1",
        env = {"${zoo.0}", "${zoo.1}", "${zoo.2}"})
    @ExpectBaseline(file = "${file}", tolerance = 0.4)
    void baseline() {}
  }

  @LlamaServer(model = "${model:" + SMALL + "}", args = "-t 1 ${flag:} ${own:}")
  @Checkup(only = "${only:}")
  static class OwnDepthSuite {
    @Test
    void profile() {}

    @Test
    @ExpectNoSlowerThan(args = "-t 1 ${flag:} ${other:}", detect = 0.9)
    void compared() {}

    @Test
    @Context(4096)
    void deep() {}
  }

  @LlamaServer(
      model = "synthetic:mtp,width=64",
      args = "-t 1 --spec-type draft-mtp --spec-draft-p-min 0 --chat-template-file ${template}")
  @Checkup
  @Context(256)
  @Workload(repeats = 1)
  static class EveryPartSuite {
    @Test
    void profile() {}
  }

  /** The embedded models' own template drops them. */
  private Path templateWithTools() throws IOException {
    return Files.writeString(
        output.resolve("tools.jinja"),
        """
      {% if tools %}<tools>{{ tools | tojson }}{% endif %}\
      {% for message in messages %}<{{ message.role }}>{{ message.content }}{% endfor %}<assistant>\
      """);
  }

  private Gate only(String parts) {
    return new Gate(Suite.class, output).set("only", parts);
  }

  private Gate atItsOwnDepth(String parts) {
    return new Gate(OwnDepthSuite.class, output).set("only", parts);
  }

  @Test
  void aloneItPrintsAVerifiedFigureForEveryPart() throws IOException {
    Gate.Result result =
        new Gate(EveryPartSuite.class, output)
            .set("template", templateWithTools())
            .set("tokenband.verbose", true)
            .run("profile")
            .passed();

    assertThat(result.printed())
        .contains("Check-up: 18 parts", "draft acceptance", "an idle server");
    assertThat(result.receipt().warnings()).noneMatch(warning -> warning.startsWith("Not covered"));
    assertThat(result.receipt().series())
        .hasSize(31)
        .allMatch(series -> series.median().isPresent());
    assertThat(result.printed())
        .contains(
            "Not covered: an adapter, since the server lists no LoRA adapter",
            "Not covered: an image, since ",
            "Not covered: an embedding, since ");
  }

  @Test
  void aWholeCheckupOfAnUnchangedServerPassesAndSaysWhatItShowed() {
    Gate.Result result =
        atItsOwnDepth("").set("flag", "-np").set("own", 8).set("other", 8).run("compared").passed();

    assertThat(result.printed())
        .containsSubsequence(
            "PASS check-up: of 33 figures",
            "by its limit: 90%",
            "a depth of 1024, answers of 256 tokens and 8 streams",
            "stalls in the chat route",
            "Not covered: ",
            "drafting");
    assertThat(result.printed().lines()).hasSizeLessThanOrEqualTo(15);
    assertThat(result.receipt().comparison().changes())
        .hasSize(33)
        .allMatch(change -> change.limit() >= 0.9 && change.part() != null);
  }

  @Test
  void contextSetsTheDepthAndMustFit() {
    assertThat(atItsOwnDepth("depth").run("deep").passed().receipt().series())
        .filteredOn(series -> series.cell().metric() == Metric.DECODE)
        .extracting(series -> series.cell().context())
        .containsExactly(1024, 2048, 4096);
    assertThat(atItsOwnDepth("depth").set("flag", "-c").set("own", 2048).run("deep").error())
        .contains("a depth of 4096, but a request can have only 2048 tokens");
  }

  @Test
  void aModelWithASmallContextIsGivenNoLargerOne() {
    TestReceipt receipt =
        atItsOwnDepth("short")
            .set("model", "synthetic:tiny,context=8192")
            .run("profile")
            .passed()
            .receipt();

    assertThat(receipt.setup().command()).doesNotContain("--ctx-size");
    assertThat(receipt.warnings()).noneMatch(warning -> warning.contains("8192"));
  }

  @Test
  void aSmallerContextIsALostFeature() {
    assertThat(
            atItsOwnDepth("depth")
                .set("flag", "-c")
                .set("own", 512)
                .set("other", 16384)
                .run("compared")
                .failure())
        .startsWith("REGRESSION check-up: a request can have 16384 tokens on ")
        .contains("but only 512 here");
  }

  @Test
  void theTestThatAFailureOffersFailsTheSameWay(@TempDir Path classes) throws Exception {
    String failure =
        only("short switching").set("flag", "--no-cache-prompt").run("compared").failure();
    String finding =
        "REGRESSION check-up: switching between chats (cache hit rate at 96): 0.00 against 1.00";
    assertThat(failure)
        .startsWith(finding)
        .containsSubsequence("What differed", "--no-cache-prompt");
    Path source =
        Files.writeString(
            classes.resolve("Pasted.java"),
            """
        import dev.tokenband.*;
        import org.junit.jupiter.api.Test;
        @LlamaServer(model = "%s", args = "-t 1 --no-cache-prompt")
        class Pasted { %s }
        """
                .formatted(
                    SMALL,
                    failure
                        .replaceFirst("(?s).*To gate just this:(.*\\{\\}).*", "$1")
                        .replace("/* this test's reference, */", "args = \"-t 1\",")));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();

    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      assertThat(new Gate(loader.loadClass("Pasted"), output).run("switchingKeepsUp").failure())
          .startsWith(finding);
    }
  }

  /** None of these plants touches the pace of plain decoding or the cache's hits. */
  @ParameterizedTest
  @Tag("zoo")
  @CsvSource({
    "GRAMMAR, 150, structured, structured output (TTFT at 48)",
    "RESTORE, 150, switching, switching between chats (TTFT at 96)",
    "CHAT_ROUTE, 4, short route, the chat route (decode at 32)",
    "PROBABILITIES, 4, options, probabilities and penalties (TPOT at 32)",
    "LEAVERS, 1, abandoned, behind clients that left (latency at 32)"
  })
  void aFaultOfOneFeatureIsNamed(Zoo kind, double size, String parts, String finding) {
    assertThat(kind.plant(only(parts), size).run("planted").failure())
        .startsWith("REGRESSION check-up: ")
        .satisfies(text -> assertThat(text.lines().findFirst().orElseThrow()).contains(finding));
  }

  @Test
  @Tag("zoo")
  void whatAServerIsSetUpForIsComparedToo() {
    assertFinds(
        Zoo.ADAPTER,
        "adapter",
        "--lora-scaled",
        ModelAddOns.adapter(output, SMALL) + ":0",
        "an adapter (");
    assertFinds(
        Zoo.IMAGES,
        "image",
        "--mmproj",
        ModelAddOns.projector(output, SMALL),
        "an image (TTFT at 32)");
    assertThat(
            Zoo.EMBEDDINGS
                .plant(only("embedding"), 5)
                .set("binary", RealServer.binary().executable())
                .set("file", RealServer.model(SMALL))
                .run("embedsToo")
                .failure())
        .startsWith("REGRESSION check-up: an embedding (latency at 256)");
  }

  private void assertFinds(Zoo kind, String part, String flag, Object value, String finding) {
    assertThat(
            kind.plant(only(part), 5)
                .set("flag", flag)
                .set("value", value)
                .run("planted")
                .failure())
        .startsWith("REGRESSION check-up: " + finding);
  }

  @Test
  void aSlowFirstTurnIsARegression() throws IOException {
    Path template =
        Files.writeString(
            output.resolve("slow.jinja"),
            """
            {% if messages | length == 1 %}{% for i in range(600) %}{% set j = i * i %}{% endfor %}{% endif %}\
            {% for message in messages %}<{{ message.role }}>{{ message.content }}{% endfor %}<assistant>\
            """);

    assertThat(only("switching").set("template", template).run("templated").failure())
        .startsWith("REGRESSION check-up: switching between chats (TTFT at 96)");
  }

  /** Memory is the one part whose figures do not follow the machine's speed. */
  @Test
  @Tag("zoo")
  void aBaselineRecordsAndJudgesItsFigures() {
    Gate gate = Zoo.LEAK.plant(only("memory"), 0).set("file", output.resolve("baselines.json"));
    gate.set("tokenband.record", true).run("baseline").passed();
    gate.set("tokenband.record", false).run("baseline").passed();

    assertThat(Zoo.LEAK.plant(gate, 30).run("baseline").failure())
        .contains("REGRESSION peak RSS at 32 (memory): ", "REGRESSION RSS growth at 32 (memory): ");
  }
}
