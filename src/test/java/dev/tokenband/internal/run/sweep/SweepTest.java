package dev.tokenband.internal.run.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tokenband.Context;
import dev.tokenband.ExpectPlacement;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Placement;
import dev.tokenband.Receipt;
import dev.tokenband.Stage;
import dev.tokenband.Sweep;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.frontend.builder.DefinitionReader;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.host.fence.HostFences;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.run.ReceiptView;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.TestResult;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.testing.Await;
import dev.tokenband.testing.ChildJvm;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.Scripts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Sweeps on the real server, on a {@link SteadyMachine}. Candidates differ manifold. What controls
 * make of a noisy machine's speeds is in {@link ControlRunsTest}.
 */
@EnabledOnOs(OS.LINUX)
@NeedsServer
class SweepTest {
  private static final String SLOW = "synthetic:dense";
  private static final String FAST = "synthetic:dense,width=64,layers=4";
  private static final String LARGE_CACHE = "-c 262144 -ctk f32 -ctv f32";

  /** With --poll 7, the server does not start while the file "hold" exists. */
  private static final String HOLDING =
      """
      case "$*" in *"--poll 7"*) touch reached; while [ -e hold ]; do sleep 0.05; done ;; esac
      echo "$*" >> starts
      """;

  /** From the first --no-such-flag on, and while the file "crowded" exists, servers are larger. */
  private static final String CROWDED =
      """
      case "$*" in *--no-such-flag*) [ -e reached ] || touch reached crowded ;; esac
      [ -e crowded ] && set -- "$@" %s
      """
          .formatted(LARGE_CACHE);

  @TempDir Path folder;
  private final StringBuilder printed = new StringBuilder();

  @LlamaServer(model = FAST, args = "-t 1")
  static class Annotated {
    @Test
    @Context(16)
    @Sweep(@Stage("-t 2"))
    @ExpectPlacement(Placement.GPU)
    void wrongSetUp() {}
  }

  @Test
  void picksThePlantedBestPastCrashesAndHoldsItToTheBands() {
    Tokenband test =
        sweep(
                SLOW,
                "-t 1",
                "",
                Metric.DECODE,
                Tokenband.stage(
                    "-fa off -ctv q4_0",
                    "-m ${fast} " + LARGE_CACHE,
                    "-m ${fast} --prio 1 -ngl 99"),
                Tokenband.stage("--no-such-flag", "--threads 1", "-ngl 50", "-m ${slow}"))
            .expectBand(band -> band.metric(Metric.PEAK_RSS_MIB).max(400))
            .expectBand(band -> band.min(1e9));

    TestResult result = run(test, SteadyMachine::of);

    assertThat(result.failure()).hasMessageStartingWith("REGRESSION decode at 16");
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
            row -> assertThat(row).startsWith("tied: it differs from row 6 only in flags without"),
            row -> assertThat(row).matches("(dropped|lost).*"));
    assertThat(sweepOnDisk()).isEqualTo(sweep);
    assertThat(file("sweep/row-1/inner-rows.jsonl")).isNotEmptyFile();
    assertThat(file("sweep/row-12/incumbent.log")).doesNotExist();
    assertThat(file(SweepJournal.FILE_NAME)).doesNotExist();
    assertThat(printed).contains("stage 2 of 2, candidate 7 of 7, about", "Flags: -t 1");
    Receipt receipt = new ReceiptView(() -> ResultFiles.read(result.file()));
    assertThat(receipt.winningFlags()).contains(sweep.winner());
    assertThat(receipt.sweepRows()).anyMatch(row -> row.status().equals("won"));
  }

  @Test
  void editsTheArgsOfAnyServerThatItStarts() {
    Tokenband test =
        Tokenband.test("SweepTest")
            .openAiServer(
                server ->
                    server
                        .command(RealServer.binary().executable() + " --port {port}")
                        .args("-t 1 -m ${slow} -c 256"))
            .context(16)
            .workload(workload -> workload.tokens(128).repeats(2).warmups(0))
            .sweep(sweep -> sweep.value(Tokenband.stage("--no-such-flag", "-m ${fast}")));

    SweepRecord sweep = run(test, SteadyMachine::of).receipt().sweep();

    assertThat(sweep.winner())
        .as("%s", printed)
        .isEqualTo("-t 1 -m " + RealServer.model(FAST) + " -c 256");
    assertThat(candidates(sweep)).map(row -> row.split(":", 2)[0]).containsExactly("failed", "won");
  }

  @Test
  void improvesTheAggregateOfParallelStreams() {
    Tokenband test =
        sweep(SLOW, "-t 1", "", Metric.AGGREGATE_DECODE, Tokenband.stage("-m ${fast}"))
            .concurrency(streams -> streams.value(3).windowSeconds(1));

    SweepRecord sweep = run(test, SteadyMachine::of).receipt().sweep();

    assertThat(sweep.winner()).as("%s", printed).endsWith(RealServer.model(FAST).toString());
    assertThat(sweep.gain()).isGreaterThan(0.5);
    assertThat(sweepOnDisk()).isEqualTo(sweep);
    assertThat(file("sweep/row-2/challenger.log"))
        .content()
        .containsPattern("id +2 .*processing task");
  }

  @Test
  void findsTheFasterModelToEmbedWith() {
    Tokenband test =
        sweep(SLOW, "-t 1 --pooling mean", "", Metric.PREFILL, Tokenband.stage("-m ${fast}"))
            .context(64)
            .embeddings(inputs -> inputs.batch(1));

    SweepRecord sweep = run(test, SteadyMachine::of).receipt().sweep();

    assertThat(sweep.winner()).as("%s", printed).endsWith(RealServer.model(FAST).toString());
  }

  @Test
  void aCandidateThatBuysItsPaceWithAQueueDoesNotWin() {
    Tokenband test =
        sweep(FAST, "-t 1", "", Metric.TPOT_MS, Tokenband.stage("-np 1"))
            .workload(workload -> workload.tokens(64).repeats(1).warmups(0))
            .concurrency(streams -> streams.value(3).windowSeconds(1));

    SweepRecord sweep = run(test, SteadyMachine::of).receipt().sweep();

    assertThat(candidates(sweep))
        .singleElement()
        .asString()
        .startsWith("ineligible: it makes requests wait");
    assertThat(sweep.winner()).isEqualTo("-t 1");
  }

  @Test
  void barsBrokenAnswersAndShowsWhatTheOthersCost() {
    Tokenband test =
        sweep(
            "synthetic:dense,width=64,layers=2",
            "-t 1 " + LARGE_CACHE,
            "",
            Metric.PEAK_RSS_MIB,
            Tokenband.stage("-c 256 --rope-freq-base 100", "-c 256 --rope-freq-base 9000"));

    TestResult result = run(test, SteadyMachine::of);

    SweepRecord sweep = result.receipt().sweep();
    assertThat(candidates(sweep))
        .satisfiesExactly(
            row -> assertThat(row).startsWith("ineligible: REGRESSION answers"),
            row -> assertThat(row).startsWith("won"));
    assertThat(result.receipt().verdicts().get(0).firstLine())
        .contains("but it changes the answers");
    assertThat(sweepOnDisk()).isEqualTo(sweep);
  }

  @Test
  void lowersMemory() {
    Tokenband test =
        sweep(FAST, "-t 1 " + LARGE_CACHE, "", Metric.PEAK_RSS_MIB, Tokenband.stage("-c 256"));

    SweepRecord sweep = run(test, SteadyMachine.withRealControls(() -> {})).receipt().sweep();

    assertThat(sweep.winner()).as("%s", printed).isEqualTo("-t 1 -c 256 -ctk f32 -ctv f32");
    assertThat(sweep.gain()).isGreaterThan(1);
    assertThat(sweep.rows().get(0).value() - sweep.rows().get(1).value()).isBetween(480.0, 600.0);
    assertThat(sweepOnDisk()).isEqualTo(sweep);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "exit 3",
        "sh -c 'echo $$ > pid; exec \"$@\"' sh \"$real\" \"$@\" 2>&1 | { sed -u '/processing task/q'; kill -9 $(cat pid); }; exit 3"
      })
  void anIncumbentThatCrashesInAComparisonIsBlamed(String crash) {
    String script =
        "case \"$*\" in *\"--poll 7\"*) touch reached ;; *) if [ -e reached ]; then "
            + crash
            + "; fi ;; esac";

    SweepRecord sweep =
        run(
                sweep(FAST, "-t 1", script, Metric.PEAK_RSS_MIB, Tokenband.stage("--poll 7")),
                SteadyMachine::of)
            .receipt()
            .sweep();

    assertThat(sweep.rows())
        .as("%s", printed)
        .extracting("status")
        .containsExactly("failed", "won", "steady", "measured", "steady");
    assertThat(sweep.rows().get(0).note()).startsWith("in the comparison of row 2: The server");
    assertThat(sweep.winner()).isEqualTo("-t 1 --poll 7");
  }

  private Tokenband held() {
    return sweep(
        FAST,
        "-t 1",
        HOLDING,
        Metric.PEAK_RSS_MIB,
        Tokenband.stage("--no-such-flag", "-fa off -ctv q4_0", "--poll 7 --no-such-flag"));
  }

  @Test
  void resumesAfterKill9WithoutRepeatingFinishedRows() throws Exception {
    Files.createFile(folder.resolve("hold"));
    Process jvm = new ChildJvm(folder).start(SweepTest.class, folder.toString());
    try {
      Await.until(() -> Files.exists(folder.resolve("reached")) || !jvm.isAlive());
    } finally {
      jvm.destroyForcibly().waitFor();
    }
    List<SweepRecord.Row> finished = sweepOnDisk().rows();
    Files.delete(folder.resolve("hold"));
    Files.delete(folder.resolve("starts"));

    TestResult result = run(held(), SteadyMachine::of);

    assertThat(finished).hasSize(5);
    assertThat(printed).contains("Sweep resumes");
    assertThat(result.receipt().sweep().rows())
        .startsWith(finished.toArray(SweepRecord.Row[]::new))
        .hasSize(7);
    assertThat(Files.readAllLines(folder.resolve("starts")))
        .filteredOn(start -> start.contains("-ctv") || start.contains("--no-such-flag"))
        .isNotEmpty()
        .allMatch(start -> start.contains("--poll 7"));
  }

  public static void main(String[] arguments) {
    SweepTest test = new SweepTest();
    test.folder = Path.of(arguments[0]);
    test.run(test.held(), SteadyMachine::of);
  }

  @Test
  void anInterruptIsNoFailureOfTheCandidate() throws Exception {
    Files.createFile(folder.resolve("hold"));
    FutureTask<TestResult> sweeping = new FutureTask<>(() -> run(held(), SteadyMachine::of));
    Thread thread = new Thread(sweeping);
    thread.start();
    Await.until(() -> Files.exists(folder.resolve("reached")) || sweeping.isDone());

    thread.interrupt();

    assertThat(sweeping.get().failure()).hasMessageStartingWith("Interrupted");
    assertThat(sweepOnDisk().rows()).hasSize(5).noneMatch(row -> row.flags().contains("--poll 7"));
    assertThat(file(SweepJournal.FILE_NAME)).exists();
  }

  private TestResult runCrowded(Runnable onPause) {
    return run(
        sweep(FAST, "-t 1", CROWDED, Metric.PEAK_RSS_MIB, Tokenband.stage("--no-such-flag")),
        SteadyMachine.withRealControls(onPause));
  }

  @Test
  void repeatsACandidateOnceTheMachineIsAsItWas() {
    TestResult result = runCrowded(() -> Disk.deleteTree(folder.resolve("crowded")));

    assertThat(result.receipt().sweep().rows())
        .extracting("status")
        .containsExactly("measured", "void", "changed", "steady", "failed", "steady");
    assertThat(result.failure()).hasMessageContaining("every candidate failed");
  }

  @Test
  void isVoidIfTheMachineStaysChanged() {
    assertThat(runCrowded(() -> {}).failure())
        .hasMessageStartingWith("VOID sweep: the machine changed at row 2");
  }

  @Test
  void aCandidateThatRunsOutOfMemoryIsARow() {
    assumeTrue(
        HostFences.describe(RealServer.cache()).stream()
            .anyMatch(offer -> offer.name().equals("CGROUP memory") && offer.available()),
        "this host cannot limit a server's memory");
    Tokenband test =
        sweep(FAST, "-t 1", "", Metric.PREFILL, Tokenband.stage(LARGE_CACHE))
            .fenced(fences -> fences.memory("400M"));

    SweepRecord sweep = run(test, SteadyMachine::of).receipt().sweep();

    assertThat(candidates(sweep))
        .singleElement()
        .asString()
        .startsWith("failed: The server ran out of memory");
    assertThat(sweep.winner()).isNull();
  }

  @Test
  void aStartWithTheWrongSetUpEndsTheTest() {
    Gate.Result result = new Gate(Annotated.class, folder).run("wrongSetUp");

    assertThat(result.failure())
        .startsWith("REGRESSION placement")
        .contains("no candidate was tried");
    assertThat(result.receipt().sweep().rows()).hasSize(1);
  }

  /** {@code script} runs in the test's folder before each server. */
  private Tokenband sweep(
      String model, String args, String script, Metric metric, Stage... stages) {
    Path binary =
        script.isEmpty()
            ? RealServer.binary().executable()
            : Scripts.wrapper(
                folder, "cd \"$(dirname \"$0\")\"\n" + script + "\nexec \"$real\" \"$@\"");
    return Tokenband.test("SweepTest")
        .llamaServer(server -> server.binary(binary.toString()).model(model).args(args))
        .context(16)
        .workload(workload -> workload.tokens(32).repeats(2).warmups(0))
        .sweep(sweep -> sweep.value(stages).metric(metric));
  }

  private TestResult run(Tokenband test, UnaryOperator<TrialRunner> machine) {
    Settings settings =
        Settings.from(
            Map.of(Settings.OUTPUT, folder.resolve("out").toString(), Settings.VERBOSE, "true"));
    Map<String, String> models = Map.of("fast", FAST, "slow", SLOW);
    Placeholders paths =
        new Placeholders(
            key ->
                Optional.ofNullable(models.get(key))
                    .map(spec -> RealServer.model(spec).toString()));
    TestDefinition defined =
        new DefinitionReader(test.declaration(), settings, paths)
            .read(secrets -> new TestIdentity("SweepTest", "", file(""), ""), false);
    List<Check> checks =
        defined.checks().stream()
            .map(
                check -> check instanceof SweepCheck sweep ? new SweepCheck(sweep, machine) : check)
            .toList();
    return Runner.run(
        new TestDefinition(defined.plan(), defined.traffic(), checks, defined.measuresSeries()),
        line -> printed.append(line).append('\n'));
  }

  private Path file(String name) {
    return folder.resolve("out/sweep").resolve(name);
  }

  private SweepRecord sweepOnDisk() {
    return ResultFiles.read(file("sweep.json")).sweep();
  }

  private static List<String> candidates(SweepRecord sweep) {
    return sweep.rows().stream()
        .filter(row -> row.role().equals("candidate"))
        .map(row -> row.status() + ": " + row.note())
        .toList();
  }
}
