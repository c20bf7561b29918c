package dev.tokenband.internal.frontend.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.testing.Await;
import dev.tokenband.testing.ChildJvm;
import dev.tokenband.testing.Slow;
import dev.tokenband.testing.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After a green run, one that never ends must leave nothing that says it passed. */
@Slow
@EnabledOnOs(OS.LINUX)
class NothingStaleTest {
  private static final String GATE =
      """
      openAiServer: {url: "%s"}
      context: 32
      workload: {tokens: 32, repeats: 3}
      tests:
        first:
          expectBand: {metric: ttft_ms, max: "${limit}"}
        second:
          expectBand: {metric: ttft_ms, max: "${limit}"}
      """;
  private static final Pattern GREEN =
      Pattern.compile(
          "\\bPASS\\b|tests? passed|failures=\"0\" errors=\"0\"|errors=\"0\" failures=\"0\"");

  @TempDir Path folder;
  private final StandIn server = new StandIn(StandIn.Kind.VLLM);
  private Path output;
  private Path gate;

  @BeforeEach
  void passOnce() throws IOException {
    server.tokensPerSecond = 400;
    output = folder.resolve("out");
    gate = Files.writeString(folder.resolve("gate.yaml"), GATE.formatted(server.url()));
    CommandRun green =
        CommandRun.of(new RunCommand(), gate, "-Dlimit=1e6", "-Dtokenband.output=" + output);
    assertThat(green.exitCode()).as(green.out()).isZero();
    assertThat(greenFiles())
        .contains("index.html", "summary.md", "results.csv", "receipt.json", "TEST-gate.xml");
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private Process startRed(ChildJvm jvm) throws IOException {
    return jvm.start(
        Main.class, "run", gate.toString(), "-Dlimit=0.000001", "-Dtokenband.output=" + output);
  }

  private List<String> greenFiles() throws IOException {
    try (Stream<Path> files = Files.walk(output)) {
      return files
          .filter(file -> Files.isRegularFile(file) && GREEN.matcher(KernelFiles.read(file)).find())
          .map(file -> file.getFileName().toString())
          .toList();
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 0.4, 0.8})
  void killedAtAnyPoint(double shareOfRequests) throws Exception {
    int whole = server.requests();
    Process red = startRed(new ChildJvm(folder));
    try {
      Await.until(() -> server.requests() - whole > shareOfRequests * whole);
    } finally {
      red.destroyForcibly().waitFor();
    }

    assertThat(greenFiles()).isEmpty();
  }

  /** A limit on the size of files fails writes as a full disk does, and at a chosen point. */
  @ParameterizedTest
  @ValueSource(ints = {0, 2, 8, 24})
  void outOfDiskAtAnyPoint(int blocks) throws Exception {
    Process red =
        startRed(
            new ChildJvm(folder)
                .through("sh", "-c", "ulimit -f " + blocks + "; exec \"$@\"", "sh"));
    String said = red.inputReader().lines().collect(joining("\n"));

    assertThat(red.waitFor()).as(said).isNotZero();
    assertThat(said).contains("File too large");
    assertThat(greenFiles()).isEmpty();
  }

  @Test
  void aCapacitySearchThatIsKilledKeepsItsRates() throws Exception {
    Files.writeString(
        gate,
        "openAiServer: {url: \""
            + server.url()
            + "\"}\ncontext: 32\nworkload: {tokens: 16}\ntests:\n  search:\n    arrivals: {value: 20, windowSeconds: 2, findCapacity: true}\n    expectSlo: {ttftMs: 5000, share: 0.5}");
    Path receipt = output.resolve("gate/search/receipt.json");
    Process search =
        new ChildJvm(folder)
            .start(Main.class, "run", gate.toString(), "-Dtokenband.output=" + output);
    try {
      Await.until(() -> KernelFiles.read(receipt).contains("attainment") || !search.isAlive());
    } finally {
      search.destroyForcibly().waitFor();
    }

    TestReceipt kept = ResultFiles.read(receipt).receipt();
    assertThat(kept.outcome()).isNull();
    assertThat(kept.series()).anyMatch(series -> series.attainment() != null);
  }
}
