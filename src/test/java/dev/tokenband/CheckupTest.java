package dev.tokenband;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.StandIn;
import dev.tokenband.testing.Zoo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Short check-ups of the real server. The differences are manifold, and detect is wide. */
@NeedsServer
class CheckupTest {
  private static final String SMALL = "synthetic:dense,width=64,layers=4";
  private static final String DEEP = "synthetic:dense,width=64,layers=16";
  private static final List<String> PARTS =
      List.of(
          "startup short long prompt depth chat switching parallel structured late memory idle"
              .split(" "));

  @TempDir Path output;

  @LlamaServer(model = "${model:" + SMALL + "}", args = "-t 1 ${flag:}")
  @Checkup(skip = "${skip:}")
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
        args = "-t 1",
        env = {"${zoo.0}", "${zoo.1}", "${zoo.2}"})
    @ExpectNoSlowerThan(
        env = {},
        detect = 0.3)
    void planted() {}

    @Test
    @LlamaServer(model = SMALL, args = "-t 1 --chat-template-file ${template}")
    @ExpectNoSlowerThan(args = "-t 1", detect = 0.3)
    void templated() {}

    @Test
    @LlamaServer(
        model = SMALL,
        args = "-t 1",
        env = {"${zoo.0}", "${zoo.1}", "${zoo.2}"})
    @ExpectBaseline(file = "${file}", tolerance = 0.4)
    void baseline() {}

    @Test
    @OpenAiServer(url = "${url}")
    void attached() {}

    @Test
    @OpenAiServer(url = "${url}")
    @ExpectNoSlowerThan(release = "9222", model = SMALL, args = "-t 1")
    void attachedAgainstReal() {}
  }

  private Gate only(String... parts) {
    return new Gate(Suite.class, output)
        .set(
            "skip",
            PARTS.stream().filter(part -> !List.of(parts).contains(part)).collect(joining(",")));
  }

  @Test
  void aloneItPrintsAVerifiedFigureForEveryPart() {
    Gate.Result result = new Gate(Suite.class, output).run("profile").passed();

    assertThat(result.printed())
        .contains("Check-up: 12 parts", "structured output", "an idle server")
        .doesNotContain("Not covered");
    assertThat(result.receipt().series())
        .hasSize(18)
        .allMatch(series -> series.median().isPresent());
    assertThat(result.receipt().series()).extracting(Series::cell).doesNotHaveDuplicates();
  }

  @Test
  void aSlowerServerIsDiagnosedWithBothSidesFiguresAndATestToPaste() {
    Gate.Result result = only("short").set("model", DEEP).run("compared");

    assertThat(result.failure())
        .startsWith("REGRESSION check-up: short answers (decode at 32): ")
        .containsSubsequence(
            "under test", "What differed", "model: ", "@Context(32)", "metrics = Metric.DECODE");
    assertThat(result.receipt().comparison().changes())
        .extracting(Comparison.Change::part)
        .contains("short answers");
  }

  @Test
  void aLostCacheIsNamedAndAHealthyServerPasses() {
    assertThat(only("switching").set("flag", "--no-cache-prompt").run("compared").failure())
        .startsWith(
            "REGRESSION check-up: switching between chats (cache hit rate at 96): 0.00 against 1.00")
        .contains("@Conversation(turns = 2, messageTokens = 8, users = 5)");
    assertThat(only("switching").run("compared").passed().printed()).contains("PASS check-up: ");
  }

  /** Neither plant touches the pace of decoding or the cache's hits. */
  @ParameterizedTest
  @Tag("zoo")
  @CsvSource({
    "GRAMMAR, structured, structured output (TTFT at 48), TPOT at 48",
    "RESTORE, switching, switching between chats (TTFT at 96), cache hit rate at 96"
  })
  void aLongerWaitAloneIsARegression(
      Zoo kind, String part, String finding, String rowOfTheOtherFigure) {
    assertThat(kind.plant(only(part), 150).run("planted").failure())
        .startsWith("REGRESSION check-up: " + finding)
        .containsSubsequence(rowOfTheOtherFigure, "metrics = Metric.TTFT_MS");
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
        .contains("REGRESSION peak RSS at 32: ", "REGRESSION RSS growth at 32: ");
  }

  /** The stand-in ignores a schema, which no real server here can be made to do. */
  @Test
  void whatAServerCannotDoIsNotCoveredOrElseARegression() {
    try (StandIn server = new StandIn(StandIn.Kind.VLLM)) {
      server.tokensPerSecond = 400;
      Gate.Result alone =
          only("short", "structured", "idle").set("url", server.url()).run("attached").passed();
      assertThat(alone.receipt().warnings())
          .contains(
              "Not covered: structured output, since the request demands JSON, but the answer is none, so the server ignores that field",
              "Not covered: an idle server, since the server's process is out of reach");
      assertThat(alone.receipt().series()).hasSize(1);

      assertThat(only("idle").set("url", server.url()).run("attached").error())
          .startsWith("VOID check-up: no part can be measured");
      assertThat(only("structured").set("url", server.url()).run("attachedAgainstReal").failure())
          .startsWith("REGRESSION check-up: structured output works on release 9222");
    }
  }
}
