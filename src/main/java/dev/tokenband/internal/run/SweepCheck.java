package dev.tokenband.internal.run;

import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.SweepPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.results.write.SweepFile;
import dev.tokenband.internal.run.sweep.FlagEditor;
import dev.tokenband.internal.run.sweep.Search;
import dev.tokenband.internal.run.sweep.SweepJournal;
import dev.tokenband.internal.run.sweep.SweepResult;
import dev.tokenband.internal.server.llama.LlamaLauncher;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Runs a test's sweep, and makes its winner the server under test. */
final class SweepCheck {
  private final ServerUnderTest session;
  private final SweepPlan sweep;
  private final ReceiptRecorder ledger;
  private final LlamaPlan start;
  private final LlamaLauncher launch;
  private final ServerTrials lab;
  private final @Nullable Double vramTotalMib =
      Machines.gpuMemory().map(gpu -> (double) gpu.totalMib()).orElse(null);

  SweepCheck(ServerUnderTest session, SweepPlan sweep) {
    this.session = session;
    this.sweep = sweep;
    ledger = session.ledger;
    start = (LlamaPlan) session.server();
    launch = session.bench.prepare(start);
    lab = new ServerTrials(session, start, sweep.metric());
  }

  /** Returns false if there is no winner, which ends the test. */
  boolean run() {
    ledger.phase("sweeping");
    SweepJournal journal =
        new SweepJournal(lab, ledger.file(SweepJournal.FILE_NAME), identity(), session.progress);
    if (!journal.resumes()) {
      Disk.deleteTree(ledger.file(ServerTrials.FOLDER));
    }
    SweepResult result =
        new Search(
                sweep,
                new FlagEditor(launch.flagTable()),
                journal,
                start.secrets(),
                session.progress,
                this::save)
            .run(start.args());
    ledger.verdicts.add(result.verdict());
    save(result.record());
    journal.finish();
    List<String> winner = result.winner();
    if (winner != null) {
      session.progress.say(result.verdict().message());
      session.switchTo(start.withArgs(winner));
    }
    return winner != null;
  }

  private void save(SweepRecord record) {
    new SweepFile(record, lab.cell().context(), vramTotalMib)
        .write(ledger.file(SweepFile.FILE_NAME));
    ledger.sweep = record;
    ledger.write();
  }

  /** All that a row depends on. A band on speed is left out, since only the winner meets it. */
  private String identity() {
    TestPlan plan = session.plan;
    Expectations expected = plan.expectations();
    Path corpus = plan.workload().corpus();
    return Arrays.asList(
            launch.fingerprint(),
            ledger.machine().kind(),
            start.args(),
            start.startup(),
            new TreeMap<>(start.env()),
            sweep,
            plan.workload(),
            corpus == null ? "" : Hashes.sha256(corpus),
            new TreeSet<>(plan.fences().required()),
            plan.fences().cpus(),
            plan.fences().memoryBytes(),
            lab.memoryBands(),
            expected.build(),
            expected.draft(),
            expected.placement())
        .toString();
  }
}
