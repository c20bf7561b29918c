package dev.tokenband.features.declaring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Context;
import dev.tokenband.DraftHead;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectBuildArch;
import dev.tokenband.ExpectDraftHead;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.Fenced;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.OpenAiServer;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/**
 * Each mistake is an error that names the cause and the fix. None is a pass, a failure or a skip.
 */
@NeedsServer
class BadInputTest {
  @TempDir Path folder;

  @LlamaServer(model = "${model:synthetic:tiny}")
  static class Suite {
    @Test
    @ExpectBand({59, 31})
    void reversed() {}

    @Test
    @ExpectBand
    void empty() {}

    @Test
    @ExpectBand({31})
    void oneEdge() {}

    @Test
    @ExpectBand(
        value = {31, 59},
        min = 31)
    void twoWays() {}

    @Test
    @ExpectBand(range = "31,5..59")
    void decimalComma() {}

    @Test
    @ExpectBand(min = 31, floor = 40)
    void floorInside() {}

    @Test
    @Context(512)
    @ExpectBand(context = 4096, min = 1)
    void unmeasuredContext() {}

    @Test
    @ExpectBand(concurrency = 2, min = 1)
    void unmeasuredConcurrency() {}

    @Test
    @Workload(prefillTokens = 2048)
    @ExpectBand(metric = Metric.PREFILL, context = 512, min = 1)
    void unmeasuredPrefill() {}

    @Test
    @LlamaServer(model = "${blank}")
    void emptyPlaceholder() {}

    @Test
    @LlamaServer(args = "HF_TOKEN=hf_4f9a1c77d2 llama-server")
    void pastedVariable() {}

    @Test
    @ExpectNoSlowerThan(url = "http://me:hunter22@127.0.0.1:1")
    void passwordInUrl() {}

    @Test
    @Context({})
    void noContexts() {}

    @Test
    @Workload(request = "{top_k: 1}")
    void requestNotJson() {}

    @Test
    @Workload(corpus = "no-such-corpus.txt")
    void missingCorpus() {}

    @Test
    @ExpectBuildArch("8.6")
    void archSpelling() {}

    @Test
    @ExpectDraftHead(value = DraftHead.REFUSED, type = "draft-mtp")
    void refusedWithType() {}

    @Test
    @Fenced(memory = "lots")
    void memorySize() {}

    @Test
    @LlamaServer(model = "${no.such.key}")
    void unresolved() {}

    @Test
    @LlamaServer(args = "${flags:-t 1}")
    void placeholderWithSpaces() {}

    @Test
    @LlamaServer(args = "'${flags:-t 1}'")
    void flagsInOneWord() {}

    @Test
    @LlamaServer(args = "--alias 'open")
    void openQuote() {}

    @Test
    @LlamaServer(env = "NO_VALUE")
    void envWithoutValue() {}

    @Test
    @LlamaServer(binary = "a", release = "9222")
    void binaryAndRelease() {}

    @Test
    @LlamaServer
    @OpenAiServer(url = "http://127.0.0.1:1")
    void twoServers() {}

    @Test
    @LlamaServer(model = "synthetic:huge")
    void unknownModel() {}

    @Test
    @LlamaServer(model = "no-such-model.gguf")
    void missingModel() {}

    @Test
    @LlamaServer(model = "pom.xml")
    void notAModel() {}

    @Test
    @LlamaServer(binary = "./no-such-server")
    void missingBinary() {}

    @Test
    @LlamaServer(binary = "true")
    void notAServer() {}

    @Test
    @LlamaServer(args = "llama-server -t 1")
    void pastedProgram() {}

    @Test
    @LlamaServer(args = "--threads=1")
    void equalsSign() {}

    @Test
    @LlamaServer(args = "--embeddings")
    void embeddings() {}

    @Test
    @LlamaServer(args = "-n 16")
    @Context(64)
    void cappedOutput() {}

    @Test
    @LlamaServer(args = "-c 1024")
    @Context(896)
    void pastedContext() {}

    @Test
    @LlamaServer(args = "--ctx_size 2048 -np 2")
    @Context(896)
    void sharedContext() {}

    @Test
    @LlamaServer(env = "LLAMA_ARG_CTX_SIZE=1024")
    @Context(896)
    void contextFromEnv() {}

    @Test
    @LlamaServer(model = "synthetic:tiny,context=1024")
    @Context(896)
    void pastModelLimit() {}

    @TestFactory
    @Context(64)
    List<DynamicTest> factory() {
      return List.of();
    }

    @Test
    @LlamaServer(model = "synthetic:tiny", args = "-c 1024 -t 1")
    @Context(895)
    @Workload(repeats = 1, warmups = 0)
    void largestThatFits() {}

    @Test
    @LlamaServer(args = "--no-such-flag")
    void rejectedFlag() {}

    @Test
    void plain() {}
  }

  static class Serverless {
    @Test
    @ExpectBand({31, 59})
    void one() {}

    @Test
    @ExpectBand({31, 59})
    @ExpectBand(metric = Metric.TTFT_MS, max = 9)
    void repeated() {}
  }

  private Gate gate() {
    return new Gate(Suite.class, folder).set("tokenband.void", "skip");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          reversed              | 59-31 is reversed                    | lower edge first
          empty                 | band is empty                        | Give {min, max}
          oneEdge               | needs two edges                      | use min or max
          twoWays               | more than one way                    | Keep one
          decimalComma          | range is "31,5..59"                  | decimal points
          floorInside           | floor 40 is above                    | Order them
          unmeasuredContext     | context 4096                         | Add it to @Context
          unmeasuredConcurrency | concurrency 2                        | Add it to @Concurrency
          unmeasuredPrefill     | but prefillTokens is 2048            | Make them equal
          emptyPlaceholder      | ${blank} is not set, or empty        | -Dblank=
          pastedVariable        | "HF_TOKEN=***", which is no flag     | Give only flags
          passwordInUrl         | holds a user name                    | apiKeyEnv
          noContexts            | @Context is empty                    | at least one
          requestNotJson        | not a JSON object                    | Write it like
          missingCorpus         | no-such-corpus.txt                   | Check the path
          archSpelling          | "8.6" is not a CUDA arch             | "860"
          refusedWithType       | cannot have a type                   | expect LOADED
          memorySize            | memory is "lots"                     | "24G"
          unresolved            | ${no.such.key} is not set            | -Dno.such.key=
          placeholderWithSpaces | ${flags is never closed              | in quotes
          flagsInOneWord        | one word with spaces                 | expand after splitting
          openQuote             | never closed                         | Close it
          envWithoutValue       | no assignment                        | KEY=value
          binaryAndRelease      | Both binary and release              | remove one
          twoServers            | @LlamaServer and @OpenAiServer       | Keep one
          unknownModel          | huge                                 | synthetic:dense
          missingModel          | no-such-model.gguf                   | path
          notAModel             | pom.xml                              | GGUF
          missingBinary         | no-such-server                       | path
          notAServer            | did not list llama-server's flags    | Name a working
          pastedProgram         | "llama-server", which is no flag     | with binary
          equalsSign            | does not read --threads=value        | Put a space
          embeddings            | generates no text                    | Remove it
          cappedOutput          | -n 16 ends each run                  | Remove it
          pastedContext         | -c 1024 allows 1024                  | largest context that fits is 895
          sharedContext         | -c 2048 over 2 slots                 | largest context that fits is 895
          contextFromEnv        | -c 1024 allows 1024                  | largest context that fits is 895
          pastModelLimit        | the model allows 1024                | largest context that fits is 895
          """)
  void isRefusedBeforeAStart(String method, String cause, String fix) {
    Gate.Result result = gate().set("blank", "").run(method);

    assertThat(result.error()).contains(cause, fix);
    assertThat(result.receipt().outcome()).isEqualTo(Outcome.ERROR);
    assertThat(result.receipt().innerPid()).isNull();
    assertThat(result.file("server.log")).isEmpty();
  }

  @Test
  void theLargestContextThatIsNamedDoesFit() {
    gate().run("largestThatFits").passed();
  }

  @Test
  void aTestFactoryThatMeasuresNothingIsRefused() {
    assertThat(gate().run("factory").error()).contains("@TestFactory");
  }

  @Test
  void anExpectationNeedsAServer() {
    assertThat(new Gate(Serverless.class, folder).runAll())
        .hasSize(2)
        .allSatisfy(result -> assertThat(result.error()).contains("no server", "Add @LlamaServer"));
  }

  @Test
  void aFlagThatTheServerRejectsIsQuoted() {
    Gate.Result result = gate().run("rejectedFlag");

    assertThat(result.error())
        .startsWith("The server exited with code 1 before it was ready")
        .contains("invalid argument: --no-such-flag");
    assertThat(result.receipt().innerRc()).isEqualTo(1);
  }

  @Test
  void aSettingWithAWrongValueIsAnError() {
    Gate.Result result = gate().set("tokenband.offline", "yes").run("plain");

    assertThat(result.error()).contains("tokenband.offline is \"yes\"");
    assertThat(result.receipt().outcome()).isEqualTo(Outcome.ERROR);
  }

  @Test
  void anUnknownSettingIsAnErrorWhereverItIsGiven() {
    SummaryGeneratingListener summary = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectMethod(Suite.class, "plain"))
                .configurationParameter("tokenband.modle", "x")
                .configurationParameter("tokenband.output", folder.toString())
                .build(),
            summary);

    assertThat(summary.getSummary().getFailures())
        .singleElement()
        .satisfies(
            failure ->
                assertThat(failure.getException())
                    .hasMessageContaining("Unknown setting tokenband.modle"));
  }
}
