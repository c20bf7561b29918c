package dev.tokenband.internal.frontend.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.OtherJvm;
import dev.tokenband.testing.Spoiled;
import dev.tokenband.testing.WrappedBuilds;
import dev.tokenband.testing.Zoo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BisectCommandTest {
  @TempDir Path folder;

  private List<Object> usual(Object... options) {
    return Stream.concat(
            Stream.of(
                "--output",
                folder.resolve("out"),
                "--model",
                "synthetic:dense,width=64,layers=8",
                "--context",
                16,
                "--tokens",
                64,
                "--detect",
                0.5,
                "--metrics",
                "decode"),
            Stream.of(options))
        .toList();
  }

  private CommandRun bisect(Object... options) {
    return CommandRun.of(new BisectCommand(), usual(options).toArray());
  }

  /** From that build on, decoding takes four times as long. */
  private List<Path> slowFrom(int first, int count) {
    return WrappedBuilds.in(folder, count, build -> Zoo.UNIFORM.env(build >= first ? 3 : 0));
  }

  @Test
  @NeedsServer
  @Tag("zoo")
  void findsTheBuildPastOnesThatAreMissingOrBroken() throws IOException {
    List<Path> builds = slowFrom(6, 9);
    Files.delete(builds.get(4));
    Files.writeString(builds.get(2), "#!/bin/sh\nexit 1\n");
    CommandRun run =
        bisect(
            "--builds",
            WrappedBuilds.listed(builds),
            "--args",
            "-t 1 --api-key hunter2hunter2",
            "--json");

    assertThat(run.exitCode()).as(run.err()).isZero();
    JsonNode answer = Json.parse(run.out());
    assertThat(answer.path("last_good").asText()).isEqualTo(builds.get(5).toString());
    assertThat(answer.path("first_bad").asText()).isEqualTo(builds.get(6).toString());
    assertThat(answer.path("causes")).isEmpty();
    assertThat(run.err())
        .contains(builds.get(4) + ": skipped", "No setting explains it")
        .doesNotContain("hunter2");
    assertThat(Files.readString(folder.resolve("out/bisect/upstream.md")))
        .contains("First bad build: " + builds.get(6), "99% interval", "--builds", "CPU")
        .doesNotContain("hunter2");
    assertThat(Files.readString(folder.resolve("out/index.html")))
        .contains("decode at 16 by build");
    assertThat(folder.resolve("out/bisect")).isDirectoryNotContaining("glob:**-starts.jsonl");
  }

  @Test
  @NeedsServer
  @Tag("zoo")
  void findsTheBuildThatBrokeTheAnswers() {
    List<Path> builds =
        WrappedBuilds.in(
            folder, 8, build -> (build >= 3 ? Spoiled.ALWAYS : Spoiled.NOWHERE).env(3));
    CommandRun run = bisect("--builds", WrappedBuilds.listed(builds), "--args", "-t 1");

    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.out())
        .contains(
            "REGRESSION answers",
            "First bad build: " + builds.get(3) + ".",
            "only the later one fails on answers");
  }

  @Test
  @NeedsServer
  @Tag("zoo")
  void aKilledSearchGoesOn() throws Exception {
    List<Path> builds = slowFrom(11, 16);
    Object[] options = {"--builds", WrappedBuilds.listed(builds), "--args", "-t 1", "--verbose"};
    List<String> command = new ArrayList<>(OtherJvm.command(Main.class, OtherJvm.QUICK_START));
    command.add("bisect");
    usual(options).forEach(word -> command.add(word.toString()));
    Process first = new ProcessBuilder(command).redirectErrorStream(true).start();
    try {
      assertThat(
              first
                  .inputReader(UTF_8)
                  .lines()
                  .anyMatch(line -> line.startsWith(builds.get(11) + ": ")))
          .isTrue();
    } finally {
      first.destroyForcibly().waitFor();
    }
    CommandRun run = bisect(options);

    assertThat(run.out())
        .contains(
            "The comparison goes on from",
            "The search goes on from",
            "First bad build: " + builds.get(11) + ".");
  }

  @Test
  @NeedsServer
  @Tag("zoo")
  void endsInTheWrongOrderHaveNoCulprit() throws IOException {
    List<Path> builds = new ArrayList<>(slowFrom(1, 3));
    Collections.reverse(builds);
    CommandRun run = bisect("--builds", WrappedBuilds.listed(builds), "--args", "-t 1", "--json");

    assertThat(run.exitCode()).isEqualTo(125);
    assertThat(run.err()).contains("No culprit", "swap them");
    assertThat(Json.parse(run.out()).path("first_bad").isNull()).isTrue();
  }

  @Test
  @NeedsServer
  @Tag("zoo")
  void norDoEndsThatDoNotDiffer() {
    CommandRun run = bisect("--builds", WrappedBuilds.listed(slowFrom(9, 3)), "--args", "-t 1");

    assertThat(run.exitCode()).isEqualTo(125);
    assertThat(run.err()).contains("No culprit", "is not 50% worse");
    assertThat(folder.resolve("out/bisect/upstream.md")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--good 9222 --bad 5649 | Swap them",
        "--good 9222 --bad b9222 | nothing to search",
        "--good 5649 --bad 9222:cuda | different back ends",
        "--good 5649 --bad 92220000 | Check both numbers",
        "--good ./a --bad ./b | with --builds",
        "--good 5649 | either with --good and --bad",
        "--builds 9222, | nothing to search",
        "--builds 1,2,1 | twice",
        "--builds 5649,vllm/vllm-openai:v1 | mixes images",
        "--builds a,b --command serve | Put {build} in it",
        "--builds /no/a,/no/b | does not exist",
        "--builds 1,2 --cache-limit -1 | gigabytes"
      })
  void wrongInputExitsWithTwo(String options, String advice) {
    CommandRun run = bisect(Words.split(options).toArray());

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains(advice);
    assertThat(run.out()).isEmpty();
  }
}
