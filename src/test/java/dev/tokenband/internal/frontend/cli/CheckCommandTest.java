package dev.tokenband.internal.frontend.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.run.cause.CauseCheck;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.run.compare.ComparisonPlan;
import dev.tokenband.internal.server.llama.gguf.SyntheticModels;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.OtherJvm;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.SlowToStart;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

@NeedsServer
class CheckCommandTest {
  private static final String FAST = "synthetic:dense,width=64,layers=4";
  private static final String SLOW = "synthetic:dense,width=64,layers=40";

  @TempDir Path folder;
  private final Path server = RealServer.binary().executable();

  private CommandRun check(Object... options) {
    Stream<Object> usual = Stream.of("--output", folder, "--context", 16, "--tokens", 32);
    return CommandRun.of(new CheckCommand(), Stream.concat(usual, Stream.of(options)).toArray());
  }

  @Test
  void aRegressionExitsWithOneAndNoSecretIsShown() throws IOException {
    CommandRun run =
        check(
            "--binary",
            server,
            "--against",
            server,
            "--model",
            SLOW,
            "--metrics",
            "decode",
            "--against-model",
            FAST,
            "--detect",
            0.3,
            "--args",
            "-t 1",
            "--against-args",
            "-t 1 --api-key hunter2hunter2");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out().strip()).endsWith("\nTokenband check: REGRESSION");
    assertThat(folder.resolve("index.html")).content().contains("did not pass");
    assertThat(run.out())
        .contains("REGRESSION decode at 16: ", "What differed")
        .doesNotContain("hunter2");
    assertThat(Files.readString(folder.resolve("check/receipt.json")))
        .contains("--against-model")
        .doesNotContain("hunter2");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void anUndecidedComparisonExitsWith125() {
    CommandRun run =
        check(
            "--binary",
            SlowToStart.wrapperIn(folder),
            "--against",
            server,
            "--model",
            FAST,
            "--budget-seconds",
            1);

    assertThat(run.exitCode()).isEqualTo(125);
    assertThat(run.err()).startsWith("VOID decode at 16");
  }

  @Test
  void soDoesABinaryThatWasNotBuilt() {
    CommandRun run =
        check(
            "--binary",
            folder.resolve("missing/llama-server"),
            "--against",
            server,
            "--model",
            FAST);
    assertThat(run.exitCode()).isEqualTo(125);
    assertThat(run.err()).contains("missing");
  }

  @Test
  void aNameThatNoBuildCouldHaveIsWrongUseAndLeavesNoOldPage() throws IOException {
    Files.writeString(folder.resolve("index.html"), "1 test passed");

    assertThat(
            check("--binary", folder.resolve("lama-sever"), "--against", server, "--model", FAST)
                .exitCode())
        .isEqualTo(2);
    assertThat(folder.resolve("index.html")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--detect 5 | fraction between 0 and 1",
        "--percentile 100 | between 0 and 100",
        "--model /no/such.gguf | /no/such.gguf",
        "--env PLAIN | KEY=value",
        "--startup-seconds 0 | 1 or more",
        "--against-args | lacks its flags"
      })
  void wrongUseExitsWithTwoBeforeAnythingIsMeasured(String options, String advice) {
    CommandRun run =
        check(
            Stream.concat(
                    Stream.of("--binary", server, "--against", server),
                    Words.split(options).stream())
                .toArray());

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(advice);
    assertThat(folder.resolve("check/receipt.json")).doesNotExist();
  }

  @Test
  void flagsThatLookLikeOurOwnReachTheServer() {
    CheckCommand options =
        CommandLine.populateCommand(
            new CheckCommand(),
            "--binary",
            "b9222",
            "--against",
            "8646",
            "--args",
            "--model m.gguf",
            "--env",
            "A=1",
            "--against-env");

    TestDefinition test = options.define(List.of());
    TestPlan plan = test.plan();
    ComparisonPlan comparison =
        test.checks().stream()
            .filter(CauseCheck.class::isInstance)
            .map(check -> ((CauseCheck) check).plan())
            .findFirst()
            .orElseThrow();

    Duration startup = Duration.ofMinutes(10);
    List<String> flags = List.of("--model", "m.gguf");
    assertThat(plan.server())
        .isEqualTo(
            new LlamaPlan("", "b9222", ImagePlan.NONE, "", "", flags, Map.of("A", "1"), startup));
    assertThat(comparison.reference())
        .isEqualTo(new LlamaPlan("", "8646", ImagePlan.NONE, "", "", flags, Map.of(), startup));
    assertThat(comparison.against()).isEqualTo("release 8646 with no env");
  }

  /** The repository holds a wrapper script and its model, which one commit makes deeper. */
  @Test
  @DisabledOnOs(OS.WINDOWS)
  void gitBisectFindsThePlantedCommit() throws IOException {
    assumeTrue(Programs.find("git").isPresent(), "needs git");
    Path wrapper = Files.createDirectory(folder.resolve("repo")).resolve("llama-server");
    git("init", "-q");
    List<String> subjects = List.of("First", "Harmless", "Planted", "Later", "Latest");
    for (String subject : subjects) {
      boolean slow = subjects.indexOf(subject) >= subjects.indexOf("Planted");
      SyntheticModels.write(slow ? SLOW : FAST, wrapper.resolveSibling("model.gguf"));
      Files.writeString(
          wrapper,
          "#!/bin/sh\n# " + subject + "\n" + Words.join(List.of(server.toString())) + " \"$@\"\n");
      assertThat(wrapper.toFile().setExecutable(true)).isTrue();
      git("add", ".");
      git(
          "-c",
          "user.name=Test",
          "-c",
          "user.email=test@example.com",
          "-c",
          "commit.gpgsign=false",
          "commit",
          "-qm",
          subject);
    }
    git("bisect", "start", "HEAD", "HEAD~4");

    List<Object> bisect = new ArrayList<>(List.of("bisect", "run"));
    bisect.addAll(OtherJvm.command(Main.class, OtherJvm.QUICK_START));
    bisect.addAll(List.of("check", "--binary", "./llama-server", "--against", server));
    bisect.addAll(
        List.of(
            "--model",
            "model.gguf",
            "--against-model",
            FAST,
            "--args",
            "-t 1",
            "--metrics",
            "decode"));
    bisect.addAll(List.of("--context", 16, "--tokens", 32, "--detect", 0.5, "--output", folder));
    String said = git(bisect.toArray());

    assertThat(said).contains("PASS decode at 16", "REGRESSION decode at 16");
    assertThat(git("log", "-1", "--format=%s", "refs/bisect/bad").strip()).isEqualTo("Planted");
  }

  private String git(Object... words) {
    List<String> command =
        Stream.concat(Stream.of("git", "-C", folder.resolve("repo")), Stream.of(words))
            .map(String::valueOf)
            .toList();
    Programs.Result result = Programs.run(command, Duration.ofMinutes(15));
    assertThat(result.succeeded()).as(result.output()).isTrue();
    return result.output();
  }
}
