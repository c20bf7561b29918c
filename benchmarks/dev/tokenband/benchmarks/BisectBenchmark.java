package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.frontend.cli.Main;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.OtherJvm;
import dev.tokenband.testing.Paced;
import dev.tokenband.testing.WrappedBuilds;
import dev.tokenband.testing.Zoo;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Searches among 400 builds, each a script that starts the real server with variables of its own.
 */
class BisectBenchmark {
  private static final int BUILDS = 400;
  private static final int CULPRIT = 263;
  private static final Duration PATIENCE = Duration.ofMinutes(30);
  private static final List<String> WORK =
      List.of("--model", Paced.MODEL, "--args", "-t 1", "--context", "4096");

  @TempDir Path folder;

  private Paced paced() {
    return new Paced(folder.resolve("card"), PacedRun.QUICK_LOAD_SECONDS, 1.5);
  }

  /** Steps that take a third longer lose a quarter of the speed. */
  private List<Path> pacedBuilds() {
    return WrappedBuilds.in(folder, BUILDS, build -> paced().env(build >= CULPRIT ? 4.0 / 3 : 1));
  }

  private List<String> tokenband(String... words) {
    return Stream.of(
            OtherJvm.command(Main.class),
            List.of(words),
            WORK,
            List.of("--output", folder.resolve("out").toString()))
        .flatMap(List::stream)
        .toList();
  }

  private String timed(String name, List<String> command) {
    long began = System.nanoTime();
    String output = Programs.run(command, System.getenv(), PATIENCE).output();
    System.out.printf(
        "%s: %d loads in %.0f s%n", name, paced().loads(), Numbers.secondsSince(began));
    return output;
  }

  @Test
  void aStepOfAQuarterTakesAtMost25Loads() {
    List<Path> builds = pacedBuilds();

    String output = timed("bisect", tokenband("bisect", "--builds", WrappedBuilds.listed(builds)));

    assertThat(output).contains("First bad build: " + builds.get(CULPRIT) + ".");
    assertThat(paced().loads()).isLessThanOrEqualTo(25);
  }

  @Test
  void besideGitBisectRun() {
    List<Path> builds = pacedBuilds();
    Path repository = Disk.createFolder(folder.resolve("repository"));
    String script =
        """
        cd "$1" && git init -q && shift
        for build in $(seq 0 %d); do
          cp ../build-$build/llama-server . && git add . &&
            git -c user.name=Benchmark -c user.email=benchmark@example.invalid commit -qm "build $build."
        done
        git bisect start HEAD HEAD~%d && git bisect run "$@" >../steps.log 2>&1
        git log -1 --format=%%s refs/bisect/bad
        """
            .formatted(BUILDS - 1, BUILDS - 1);
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", script, "sh", repository.toString()));
    command.addAll(
        tokenband(
            "check",
            "--binary",
            repository.resolve("llama-server").toString(),
            "--against",
            builds.get(0).toString()));

    assertThat(timed("git bisect run with check", command).strip())
        .endsWith("build " + CULPRIT + ".");
  }

  /** A build is bad where its one run is over 5% below the one run of the good end. */
  @Test
  void besideLlamaBench() {
    LlamaBench bench = new LlamaBench("synthetic:dense", Setting.ALL_CORES);
    SplittableRandom random = new SplittableRandom(1);
    int searches = 20;
    int found = 0;
    for (int search = 0; search < searches; search++) {
      int culprit = random.nextInt(1, BUILDS);
      double good = bench.decodeRate(Zoo.UNIFORM.env(0));
      int low = 0;
      int high = BUILDS - 1;
      while (high - low > 1) {
        int middle = (low + high) / 2;
        if (bench.decodeRate(Zoo.UNIFORM.env(middle >= culprit ? 1 / 0.9 - 1 : 0)) < 0.95 * good) {
          high = middle;
        } else {
          low = middle;
        }
      }
      found += high == culprit ? 1 : 0;
    }
    System.out.println("llama-bench placed a step of 10% in " + found + " of " + searches);
    assertThat(bench.decodeRate(Zoo.UNIFORM.env(9)))
        .as("the plant reaches llama-bench")
        .isLessThan(bench.decodeRate(Zoo.UNIFORM.env(0)) / 2);
  }
}
