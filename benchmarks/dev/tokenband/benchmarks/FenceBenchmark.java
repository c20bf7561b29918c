package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.host.fence.FencedLaunch;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.internal.support.Secrets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the fences add to a start and a stop, and what a turn between paired servers costs. */
class FenceBenchmark {
  private static final int ROUNDS = 40;
  private static final List<String> IDLE = List.of("sh", "-c", "echo up; exec sleep 300");

  @TempDir Path folder;

  @Test
  void fencesAddTensOfMillisecondsAndFreezingBeatsStartingAProcess() throws Exception {
    List<Double> bare = new ArrayList<>();
    List<Double> fenced = new ArrayList<>();
    List<Double> turns = new ArrayList<>();
    Path log = folder.resolve("server.log");
    for (int round = 0; round < ROUNDS; round++) {
      // Moving a process into a cgroup is quicker soon after another move, which real starts are
      // not.
      Thread.sleep(100);
      long started = System.nanoTime();
      Process process = new ProcessBuilder(IDLE).start();
      assertThat(process.inputReader().readLine()).isEqualTo("up");
      process.destroyForcibly().waitFor();
      bare.add(Numbers.secondsSince(started));

      double turning;
      started = System.nanoTime();
      try (FencedLaunch launch = FencedLaunch.prepare(FencePlan.NONE, true, folder)) {
        ServerProcess server = launch.start(IDLE, System.getenv(), log, Secrets.NONE, List.of());
        while (Files.size(log) == 0) {
          Thread.sleep(1);
        }
        long firstTurn = System.nanoTime();
        for (int turn = 0; turn < 10; turn++) {
          long frozen = System.nanoTime();
          assertThat(server.freeze()).isTrue();
          server.thaw();
          turns.add(Numbers.secondsSince(frozen));
        }
        turning = Numbers.secondsSince(firstTurn);
      }
      fenced.add(Numbers.secondsSince(started) - turning);
    }

    System.out.printf(
        Locale.ROOT,
        "Start and stop: %.1f ms bare, %.1f ms fenced. Freeze and thaw: %.2f ms%n",
        Samples.median(bare) * 1000,
        Samples.median(fenced) * 1000,
        Samples.median(turns) * 1000);
    assertThat(Samples.median(fenced) - Samples.median(bare)).isLessThan(0.1);
    assertThat(Samples.median(turns) / Samples.median(bare)).isLessThan(1);
  }
}
