package dev.tokenband.internal.run.sweep;

import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.SweepPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.results.write.SweepFile;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.check.MeasuringConditions;
import dev.tokenband.internal.run.check.Needs;
import dev.tokenband.internal.server.launch.ServerLauncher;
import dev.tokenband.internal.support.Disk;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Runs a test's sweep, and makes its winner the server under test. */
public final class SweepCheck implements Check {
  private final SweepPlan sweep;
  private final ServerPlan start;
  private final AnswerPlan answers;
  private final UnaryOperator<TrialRunner> relay;

  public SweepCheck(SweepPlan sweep, ServerPlan server, AnswerPlan answers) {
    Require.that(
        !server.attached(),
        "@Sweep restarts its server with other args, but this one is attached by its url. Give a command or an image.");
    this.sweep = sweep;
    start = server;
    this.answers = answers;
    relay = UnaryOperator.identity();
  }

  /** The same sweep, whose questions to the servers pass through {@code relay}. */
  SweepCheck(SweepCheck same, UnaryOperator<TrialRunner> relay) {
    sweep = same.sweep;
    start = same.start;
    answers = same.answers;
    this.relay = relay;
  }

  @Override
  public Needs needs() {
    return Needs.SERIES.and(Needs.OWN_STARTS);
  }

  @Override
  public Findings beforeStart(CheckContext test) {
    TestPlan plan = test.plan();
    ServerLauncher launcher = test.servers().prepare(start);
    ServerTrials trials = new ServerTrials(test, start, sweep.metric(), answers);
    SweepJournal journal =
        new SweepJournal(
            relay.apply(trials),
            plan.file(SweepJournal.FILE_NAME),
            identity(test, trials),
            test.progress());
    if (!journal.resumes()) {
      Disk.deleteTree(plan.file(ServerTrials.FOLDER));
    }
    List<Machines.GpuMemory> cards = Machines.gpuMemory();
    Double vramTotalMib =
        cards.isEmpty() ? null : cards.stream().mapToDouble(Machines.GpuMemory::totalMib).sum();
    Consumer<SweepRecord> save =
        record -> {
          new SweepFile(record, trials.cell().context(), vramTotalMib)
              .write(plan.file(SweepFile.FILE_NAME));
          test.report(Findings.NONE.with(record));
        };
    SweepResult result =
        new Search(sweep, launcher.flagEditor(), journal, start.secrets(), test.progress(), save)
            .run(start.args());
    save.accept(result.record());
    journal.finish();
    List<String> winner = result.winner();
    if (winner != null) {
      test.progress().say(result.verdict().message());
    }
    return Findings.of(List.of(result.verdict()))
        .with(result.record())
        .goingOnWith(winner == null ? null : start.withArgs(winner));
  }

  /** All that a row depends on. A band on speed is left out, since only the winner must meet it. */
  private String identity(CheckContext test, ServerTrials trials) {
    Expectations expected = test.plan().expectations();
    return Arrays.asList(
            MeasuringConditions.of(test, start),
            sweep.stages(),
            sweep.metric(),
            sweep.budgetSeconds(),
            answers,
            trials.memoryBands(),
            expected.build(),
            expected.draft(),
            expected.placement())
        .toString();
  }
}
