package dev.tokenband;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.host.fence.HostFences;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.testing.ChildJvm;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Sweeps on the real server. The candidates are models of very different sizes. */
@EnabledOnOs(OS.LINUX)
@NeedsServer
class SweepTest {
  private static final String SLOW = "synthetic:dense,layers=8";
  private static final String FAST = "synthetic:dense,layers=1";

  @TempDir Path folder;

  @Context(16)
  @Workload(tokens = 16, repeats = 2, warmups = 0)
  abstract static class Brief {}

  @LlamaServer(model = SLOW, args = "-t 1")
  static class FromSlow extends Brief {
    @Test
    @Sweep({
      @Stage({
        "-fa off -ctv q4_0",
        "-m ${fast} -c 524288 -ctk f32 -ctv f32",
        "-m ${fast} --prio 1 -ngl 99"
      }),
      @Stage({"--no-such-flag", "--threads 1", "-m ${slow}"})
    })
    @ExpectBand(metric = Metric.PEAK_RSS_MIB, max = 400)
    @ExpectBand(min = 1e9)
    void planted(Receipt receipt) {
      assertThat(receipt.winningFlags().orElseThrow()).endsWith("-ngl 99");
      assertThat(receipt.sweepRows()).anyMatch(row -> row.status().equals("won"));
    }

    @Test
    @Sweep(@Stage({"--no-such-flag", "--poll 7 -m ${fast}"}))
    void besideANeighbour() {}

    @Test
    @Sweep(@Stage("-t 2"))
    @ExpectPlacement(Placement.GPU)
    void wrongSetUp() {}
  }

  @LlamaServer(model = FAST, args = "-t 1")
  static class FromFast extends Brief {
    @Test
    @Sweep(
        value = @Stage({"--no-such-flag", "-m ${slow}", "--poll 7 -m ${slow}"}),
        metric = Metric.PREFILL)
    @Context(128)
    void killed() {}

    @Test
    @Fenced(memory = "400M")
    @Sweep(@Stage("-c 1048576 -ctk f32 -ctv f32"))
    void hungry() {}
  }

  @Test
  void picksThePlantedBestPastCrashesAndHoldsItToTheBands() {
    Gate.Result result = onASteadyMachine(gate(FromSlow.class, folder), "planted");

    assertThat(result.failure()).startsWith("REGRESSION decode at 16").doesNotContain("Expecting");
    SweepRecord sweep = result.receipt().sweep();
    assertThat(sweep.winner()).isEqualTo("-t 1 -m " + RealServer.model(FAST) + " --prio 1 -ngl 99");
    assertThat(String.join(" ", result.receipt().serverExtra())).isEqualTo(sweep.winner());
    assertThat(sweep.gain()).isGreaterThan(0.5);
    assertThat(candidates(sweep))
        .satisfiesExactly(
            row -> assertThat(row).matches("failed: The server (was ended by SIG|exited).*"),
            row -> assertThat(row).startsWith("ineligible: REGRESSION peak RSS"),
            row ->
                assertThat(row)
                    .startsWith("won")
                    .contains("-ngl 99 has no effect", "--prio 1 has no effect"),
            row ->
                assertThat(row).startsWith("failed").contains("invalid argument: --no-such-flag"),
            row -> assertThat(row).startsWith("tied: no effect: the same flags"),
            row -> assertThat(row).matches("(dropped|lost).*"));
    assertThat(ResultFiles.read(result.folder().resolve("sweep.json")).sweep()).isEqualTo(sweep);
    assertThat(result.file("sweep/row-1/inner-rows.jsonl")).isNotEmpty();
    assertThat(result.folder().resolve("sweep-journal.jsonl")).doesNotExist();
    assertThat(result.printed()).contains("stage 2 of 2, candidate 6 of 6, about", "Flags: -t 1");
  }

  @Test
  void resumesAfterKill9WithoutRepeatingFinishedRows() throws Exception {
    Path binary = holdingWrapper();
    Process jvm = new ChildJvm(folder).start(SweepTest.class, folder.toString());
    try {
      await(() -> Files.exists(folder.resolve("reached")) || !jvm.isAlive());
    } finally {
      jvm.destroyForcibly().waitFor();
    }
    assumeTrue(
        Files.exists(folder.resolve("reached"))
            || rowsOnDisk().stream().noneMatch(row -> row.status().equals("changed")),
        "the machine changed before the kill");
    List<SweepRecord.Row> finished = rowsOnDisk();
    Files.delete(folder.resolve("hold"));
    Files.delete(folder.resolve("starts"));

    Gate.Result result = gate(FromFast.class, folder).set("tokenband.binary", binary).run("killed");

    assumeTrue(!result.printed().contains("on a slower machine"), "the machine sped up");
    assertThat(finished).hasSizeGreaterThanOrEqualTo(5);
    assertThat(result.printed()).contains("Sweep resumes");
    assertThat(result.receipt().sweep().rows())
        .startsWith(finished.toArray(SweepRecord.Row[]::new))
        .hasSizeGreaterThan(finished.size());
    assertThat(Files.readAllLines(folder.resolve("starts")))
        .filteredOn(
            start ->
                start.contains(RealServer.model(SLOW).toString())
                    || start.contains("--no-such-flag"))
        .isNotEmpty()
        .allMatch(start -> start.contains("--poll 7"));
  }

  public static void main(String[] arguments) {
    Path folder = Path.of(arguments[0]);
    gate(FromFast.class, folder).set("tokenband.binary", folder.resolve("wrapper")).run("killed");
  }

  @Test
  void anInterruptIsNoFailureOfTheCandidate() throws Exception {
    Gate gate = gate(FromSlow.class, folder).set("tokenband.binary", holdingWrapper());
    FutureTask<Gate.Result> sweeping = new FutureTask<>(() -> gate.run("besideANeighbour"));
    Thread thread = new Thread(sweeping);
    thread.start();
    await(() -> Files.exists(folder.resolve("reached")) || sweeping.isDone());
    assumeTrue(
        !sweeping.isDone() || !sweeping.get().message().startsWith("VOID"), "the machine changed");

    thread.interrupt();

    Gate.Result result = sweeping.get();
    assertThat(result.error()).startsWith("Interrupted");
    assertThat(rowsOnDisk()).noneMatch(row -> row.flags().contains("--poll 7"));
    assertThat(result.folder().resolve("sweep-journal.jsonl")).exists();
  }

  /** The neighbour comes with the best candidate, and leaves after the control that follows. */
  @Test
  void isNotFooledByANeighbourThatStartsHalfway() throws Exception {
    Gate gate = gate(FromSlow.class, folder).set("tokenband.binary", holdingWrapper());
    FutureTask<Gate.Result> sweeping = new FutureTask<>(() -> gate.run("besideANeighbour"));
    new Thread(sweeping).start();
    await(() -> Files.exists(folder.resolve("reached")) || sweeping.isDone());
    int before = rowsOnDisk().size();
    List<Process> neighbours = new ArrayList<>();
    try {
      // A session for each, since Linux may share a CPU among sessions rather than processes.
      while (neighbours.size() < 4) {
        neighbours.add(
            new ProcessBuilder(
                    "setsid", "timeout", "300", "taskset", "-c", ownCpu(), "sha256sum", "/dev/zero")
                .start());
      }
      Files.delete(folder.resolve("hold"));
      await(() -> sweeping.isDone() || rowsOnDisk().size() >= before + 2);
    } finally {
      neighbours.forEach(Process::destroy);
    }

    Gate.Result result = sweeping.get();
    SweepRecord sweep = result.receipt().sweep();
    assumeTrue(!result.printed().contains("on a slower machine"), "the machine sped up");
    assumeTrue(sweep.rows().size() > before, "the machine changed before the neighbour came");

    if (sweep.voidFromRow() == null) {
      assertThat(result.passed().receipt().sweep().winner())
          .endsWith(RealServer.model(FAST).toString());
    } else {
      assertThat(result.error()).startsWith("VOID sweep: the machine changed at row");
    }
    assumeTrue(
        Collections.max(sweep.rows().get(before + 1).samples())
            < 0.75 * Collections.min(sweep.rows().get(0).samples()),
        "the host was as busy before the neighbour came");
    assertThat(sweep.rows().subList(before, before + 2))
        .extracting("status")
        .containsExactly("void", "changed");
  }

  @Test
  void aCandidateThatRunsOutOfMemoryIsARow() {
    assumeTrue(
        HostFences.describe(RealServer.cache()).stream()
            .anyMatch(offer -> offer.name().equals("CGROUP memory") && offer.available()),
        "this host cannot limit a server's memory");

    SweepRecord sweep =
        onASteadyMachine(gate(FromFast.class, folder), "hungry").passed().receipt().sweep();

    assertThat(candidates(sweep))
        .singleElement()
        .asString()
        .startsWith("failed: The server ran out of memory");
    assertThat(sweep.winner()).isEqualTo("-t 1");
  }

  @Test
  void aStartWithTheWrongSetUpEndsTheTest() {
    Gate.Result result = gate(FromSlow.class, folder).run("wrongSetUp");

    assertThat(result.failure())
        .startsWith("REGRESSION placement")
        .contains("no candidate was tried");
    assertThat(result.receipt().sweep().rows()).hasSize(1);
  }

  private static Gate gate(Class<?> suite, Path folder) {
    return new Gate(suite, folder.resolve("out"))
        .set("fast", RealServer.model(FAST))
        .set("slow", RealServer.model(SLOW));
  }

  /**
   * A sweep is rightly VOID when other work on this host changes for good, so it gets another go.
   */
  private static Gate.Result onASteadyMachine(Gate gate, String method) {
    Gate.Result result = gate.run(method);
    for (int again = 0;
        again < 3 && result.message().startsWith("VOID sweep: the machine changed");
        again++) {
      result = gate.run(method);
    }
    return result;
  }

  private static List<String> candidates(SweepRecord sweep) {
    return sweep.rows().stream()
        .filter(row -> row.role().equals("candidate") && !row.status().equals("void"))
        .map(row -> row.status() + ": " + row.note())
        .toList();
  }

  /** The real server on one CPU. With --poll 7, it does not start while the file "hold" exists. */
  private Path holdingWrapper() throws IOException {
    Path wrapper = folder.resolve("wrapper");
    Files.writeString(
        wrapper,
        """
        #!/bin/sh
        here=$(dirname "$0")
        case "$*" in *"--poll 7"*) touch "$here/reached"; while [ -e "$here/hold" ]; do sleep 0.05; done ;; esac
        echo "$*" >> "$here/starts"
        exec taskset -c %s '%s' "$@"
        """
            .formatted(ownCpu(), RealServer.binary().executable()));
    Files.createFile(folder.resolve("hold"));
    assertThat(wrapper.toFile().setExecutable(true)).isTrue();
    return wrapper;
  }

  private static String ownCpu() throws IOException {
    return Files.readString(Path.of("/proc/self/status"))
        .replaceAll("(?s).*Cpus_allowed_list:\\s*(\\d+).*", "$1");
  }

  private List<SweepRecord.Row> rowsOnDisk() {
    File[] suites =
        folder.resolve("out").toFile().listFiles(file -> file.getName().contains("SweepTest"));
    return ResultFiles.read(suites[0].listFiles()[0].toPath().resolve("sweep.json")).sweep().rows();
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(50);
    }
  }
}
