package dev.tokenband.internal.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.tokenband.internal.core.plan.Work;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.frontend.yaml.YamlSuite;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.StandIn;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Element;
import picocli.CommandLine.Command;

class RunCommandTest {
  private static final String GATE =
      """
      llamaServer: {model: "synthetic:dense,width=64,layers=4", args: "-t 1 --api-key ${key:none}"}
      sharedServer: true
      context: 16
      workload: {tokens: 32, repeats: 1, warmups: 0}
      tests:
        met:
          expectBand: {metric: peak_rss_mib, max: "${limit:1e6}"}
        missed <é>:
          matrix: [[16, 600]]
          context: ${0}
          expectBand: {metric: peak_rss_mib, max: 0.001}
        unproved:
          expectBand: {min: 0.0001, ceiling: 0.001}
      """;

  @TempDir Path folder;

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("gate.yaml"), text);
  }

  private CommandRun run(Object file, Object... options) {
    return CommandRun.of(
        new RunCommand(),
        Stream.concat(Stream.of(file, "-Dtokenband.output=" + folder), Stream.of(options))
            .toArray());
  }

  private CommandRun onServer(Object file, Object... options) {
    return run(
        file,
        Stream.concat(
                Stream.of("-Dtokenband.binary=" + RealServer.binary().executable()),
                Stream.of(options))
            .toArray());
  }

  private TestReceipt receipt(String test) {
    return ResultFiles.read(folder.resolve(test).resolve("receipt.json")).receipt();
  }

  /** The tests, failures and errors that the Surefire file counts. */
  private List<String> counts() throws Exception {
    Element suite =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(folder.resolve("TEST-gate.xml").toFile())
            .getDocumentElement();
    return Stream.of("tests", "failures", "errors").map(suite::getAttribute).toList();
  }

  @Test
  @NeedsServer
  void exitCodesAndFilesFollowTheVerdictsAndACellCanBeRepeated() throws Exception {
    Path file = write(GATE.replace("missed <é>", "missed"));
    CommandRun all = onServer(file, "-Dkey=hunter2hunter2");

    assertThat(all.exitCode()).as(all.toString()).isEqualTo(1);
    assertThat(counts()).containsExactly("4", "2", "1");
    assertThat(receipt("gate/missed/2").innerPid()).isEqualTo(receipt("gate/met").innerPid());
    assertThat(receipt("gate/met").work()).isEqualTo(new Work(Work.PROMPTS, 32));
    assertThat(all.out()).contains("REGRESSION").doesNotContain("hunter2");
    assertThat(folder.resolve("TEST-gate.xml"))
        .content()
        .doesNotContain("hunter2")
        .containsPattern("<failure [^>]*type=");
    assertThat(folder.resolve("index.html"))
        .content()
        .contains("card matrix")
        .doesNotContain("hunter2");

    List<String> repeat = Words.split(receipt("gate/missed/2").repeatCommand());
    CommandRun again = CommandRun.of(new RunCommand(), repeat.subList(4, repeat.size()).toArray());
    assertThat(again.out()).contains("REGRESSION", "600");
    assertThat(counts()).containsExactly("1", "1", "0");

    assertThat(onServer(file, "--test", "unproved").exitCode()).isEqualTo(125);
    Files.writeString(file, GATE.replace("met:", "met <é>:").replace("\n", "\r\n"), UTF_16);
    assertThat(onServer(file, "--test", "met <é>").exitCode()).isZero();
    assertThat(counts()).containsExactly("1", "0", "0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          expectBnad: [1, 2]                     | :5: The test last has no key "expectBnad". Did you mean expectBand?
          workload: {Tokens: 3}                  | :5: workload has no key "Tokens". Did you mean tokens?
          expectDraftHead: refuse                | Did you mean refused?
          context: 4k                            | :5: context is "4k". Give a whole number
          expectBand: [59, 31]                   | reversed
          expectBand: []                         | :5: In last:
          expectBand:                            | :5: In last:
          context: ${missing}                    | :5: ${missing} is not set
          context: !!java.io.File [x]            | :5:
          llamaServer: !!javax.script.ScriptEngineManager {} | :5:
          llamaServer: {args: !x y}              | tags are not allowed
          {context: 1, context: 2}               | stands twice
          {conversation: true, embeddings: true} | alternatives
          sweep: &a [*a]                         | :5: *a stands inside its own anchor
          workload: &a {<<: *a}                  | :5: *a stands inside its own anchor
          matrix: [a, b]                         | a list of axes
          checkup: yes                           | :5: checkup is "yes". Write true
          checkup: false                         | :5: checkup is "false". Write true
          context: [1                            | not valid YAML
          """)
  void aMistakeInTheLastTestIsNamedBeforeTheFirstStarts(String line, String message)
      throws Exception {
    CommandRun run =
        run(write("llamaServer: {binary: absent}\ntests:\n  first:\n  last:\n    " + line));

    assertThat(run.err()).contains(message).doesNotContain("\tat ");
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(folder.resolve("gate/first")).doesNotExist();
    assertThat(counts()).containsExactly("1", "0", "1");
  }

  @ParameterizedTest
  @CsvSource({
    "-Dlimt=5, Did you mean limit?",
    "-Dtokenband.modle=x, Unknown setting",
    "--test=absent, has no test absent",
    "-Dtokenband.invocation=9, No matrix has a cell 9"
  })
  void aMistypedOptionIsAnError(String option, String message) throws Exception {
    CommandRun run = run(write(GATE), option);

    assertThat(run.err()).contains(message);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(counts()).containsExactly("1", "0", "1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"expectBaseline:", "checkup: {}"})
  void aKeyThatIsIndentedTooLittleIsNoTest(String line) throws IOException {
    CommandRun run = run(write("llamaServer: {binary: absent}\ntests:\n  first:\n  " + line));

    assertThat(run.err()).contains(":4: ", "Indent it under a test");
    assertThat(run.exitCode()).isEqualTo(2);
  }

  @Test
  void aSecondDocumentIsNamed() throws IOException {
    assertThat(run(write(GATE + "---\n" + GATE)).err()).contains("expected a single document");
  }

  @ParameterizedTest
  @CsvSource({"llama-3.1-8b, llama-3-1-8b-decode", "qwen.Q4_0, qwen-q4-0-decode"})
  void theFilesWholeNameStaysInTheRowId(String name, String rowId) throws IOException {
    run(
        Files.writeString(
            folder.resolve(name + ".yaml"), "llamaServer: {binary: absent}\ntests:\n  decode:"));

    assertThat(receipt(name + "/decode").rowId()).isEqualTo(rowId);
  }

  @Test
  void aFileWithoutTestsIsNotGreen() throws IOException {
    for (String text : List.of("", "# nothing", "context: 5", "tests:", "tests: {}", "- a")) {
      assertThat(run(write(text)).exitCode()).as(text).isEqualTo(2);
    }
    assertThat(run(folder.resolve("absent.yaml")).err()).contains("absent.yaml");
  }

  @Test
  @NeedsServer
  void theDepthsExampleMeasuresEachDepthAndRefusesABuildWithoutCuda() {
    CommandRun run =
        onServer(
            "examples/depths.yaml",
            "-Dmodel=synthetic:moe,width=64,layers=4",
            "-Dflags=-t 1",
            "-Dcontexts=32,128,512",
            "-Dfirst=32",
            "-Dband=0.01..1e7",
            "-Dfloor=0.001",
            "-Dceiling=1e8");

    assertThat(receipt("depths/decodeAtThreeDepths").outcome())
        .as(run.toString())
        .isEqualTo(Outcome.PASS);
    assertThat(run.out()).containsPattern("decode +512 ");
    assertThat(receipt("depths/builtForTheCard").outcome()).isEqualTo(Outcome.REGRESSION);
    assertThat(run.exitCode()).isEqualTo(1);
  }

  @Test
  @NeedsServer
  void theSweepExampleIsValidAndRunsItsFirstStage() {
    CommandRun run =
        onServer(
            "examples/tuning-sweep.yaml",
            "--test=firstStage",
            // The controls of a sweep on speed would rightly call a noisy machine VOID.
            "-Dmetric=peak_rss_mib",
            "-Dmodel=synthetic:moe,width=64,layers=4",
            "-Dband=0.01..");

    assertThat(run.exitCode()).as(run.toString()).isZero();
    assertThat(receipt("tuning-sweep/firstStage").sweep().rows()).hasSizeGreaterThan(1);
  }

  @Test
  void aRunThatIsKilledLeavesNoGreenFile() throws IOException {
    Path xml = Files.writeString(folder.resolve("TEST-gate.xml"), "an earlier run passed");
    Path file = write("llamaServer: {binary: absent}\ntests:\n  first:");
    List<String> whileRunning = new ArrayList<>();
    PrintWriter watcher =
        new PrintWriter(Writer.nullWriter()) {
          @Override
          public void println(String line) {
            whileRunning.add(contentOf(xml.toFile()));
          }
        };

    Main.commandLine(new RunCommand())
        .setOut(watcher)
        .execute(file.toString(), "-Dtokenband.output=" + folder);

    assertThat(whileRunning.get(0)).contains("errors=\"1\"", "killed or is still running");
    assertThat(xml).content().contains("absent").doesNotContain("still running");
  }

  @Test
  void aPlaceholderInACommentTakesNoOption() throws IOException {
    Path file = write("llamaServer: {binary: absent}\ntests:\n  a:\n    # context: ${size}");

    assertThat(run(file, "-Dsize=64").err()).contains("-Dsize would change nothing");
  }

  @Test
  void aMatrixRowIsNamedOnce() throws IOException {
    Path file =
        write("llamaServer: {binary: 'absent-${0}'}\ntests:\n  kv:\n    matrix: [[q8], [64]]");

    assertThat(run(file).out()).contains("Tokenband gate#kv [1] q8, 64: ERROR");
    assertThat(folder.resolve("TEST-gate.xml")).content().contains("name=\"kv[q8, 64]\"");
  }

  private Path onStandIn(StandIn server, String rest) throws IOException {
    return write("openAiServer: {url: \"" + server.url() + "\"}\ncontext: 32\n" + rest);
  }

  @Test
  void aSecretAmongTheRequestsFieldsReachesNoFile() throws IOException {
    try (StandIn server = new StandIn(StandIn.Kind.VLLM)) {
      server.fault =
          call ->
              call.reply(
                  401,
                  Json.line(Map.of("error", "bad key " + call.json().path("api_key").asText())));
      CommandRun run =
          run(
              onStandIn(
                  server,
                  "workload: {request: '{\"api_key\": \"${k}\"}'}\ntests:\n  a:\n    expectBand: {min: 1}"),
              "-Dk=hunter2hunter2",
              "-Dtokenband.history=" + folder.resolve("history"));

      assertThat(run.out()).contains("bad key").doesNotContain("hunter2");
      try (Stream<Path> files = Files.walk(folder)) {
        assertThat(files.filter(Files::isRegularFile))
            .hasSizeGreaterThan(5)
            .allSatisfy(file -> assertThat(file).content().doesNotContain("hunter2"));
      }
    }
  }

  @Test
  void bottomlessNestingIsRefused() throws IOException {
    assertThat(run(write("context: " + "[".repeat(200_000))).err())
        .contains("nested more than 50 deep");
    assertThat(
            run(write(
                    "llamaServer: {}\nworkload: {request: '"
                        + "{\"a\":".repeat(100_000)
                        + "'}\ntests:\n  a:"))
                .err())
        .contains("nested too deeply");
  }

  @Test
  void adviceSpeaksOfKeysAndNotOfAnnotations() throws IOException {
    CommandRun run =
        run(write("llamaServer: {}\ntests:\n  a:\n    expectBand: {percentile: 95, min: 1}"));

    assertThat(run.err()).contains("expectBand has a lower edge").doesNotContain("@");
    assertThat(
            YamlSuite.inItsTerms(
                "  @ExpectBand(metric = Metric.PREFILL, min = 9.5) or @Fenced(QUIET), not a@Context"))
        .isEqualTo("  expectBand: {metric: PREFILL, min: 9.5} or fenced: QUIET, not a@Context");
  }

  @Test
  void aCrashOfOursIsNoRegression() {
    @Command(name = "crash")
    class Crash implements Runnable {
      @Override
      public void run() {
        throw new OutOfMemoryError("planted");
      }
    }

    assertThat(CommandRun.of(new Crash()).exitCode()).isEqualTo(125);
  }
}
