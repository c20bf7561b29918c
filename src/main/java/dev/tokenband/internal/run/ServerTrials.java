package dev.tokenband.internal.run;

import dev.tokenband.Fence;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.SetupProofs;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.host.telemetry.Priorities;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.run.sweep.CandidateComparison;
import dev.tokenband.internal.run.sweep.CandidateComparisons;
import dev.tokenband.internal.run.sweep.FreeMemory;
import dev.tokenband.internal.run.sweep.IdleFlags;
import dev.tokenband.internal.run.sweep.Trial;
import dev.tokenband.internal.run.sweep.TrialRunner;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.llama.Flags;
import dev.tokenband.internal.server.llama.RunningLlama;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoublePredicate;
import java.util.stream.Stream;

/** Answers a sweep's questions with real servers, behind the test's fences. */
final class ServerTrials implements TrialRunner {
  /** Holds a folder for each row, with the same files as a test's own. */
  static final String FOLDER = "sweep";

  private static final Set<Metric> MEMORY = Set.of(Metric.PEAK_RSS_MIB, Metric.PEAK_VRAM_MIB);

  private final ServerUnderTest session;
  private final TestPlan plan;
  private final LlamaPlan start;
  private final WorkloadPlan workload;
  private final Cell cell;

  /** It measures at the longest context, where speed is lowest and memory highest. */
  ServerTrials(ServerUnderTest session, LlamaPlan start, Metric metric) {
    this.session = session;
    this.start = start;
    plan = session.plan;
    WorkloadPlan all = plan.workload();
    int context = Collections.max(all.contexts());
    int ownPrefill = metric == Metric.PREFILL ? all.prefillTokens() : 0;
    workload =
        new WorkloadPlan(
            List.of(context),
            all.tokens(),
            all.repeats(),
            all.warmups(),
            ownPrefill,
            all.corpus(),
            all.request(),
            all.chat(),
            all.prefillOnce());
    cell = new Cell(metric, ownPrefill > 0 ? ownPrefill : context, 1);
  }

  Cell cell() {
    return cell;
  }

  List<Band> memoryBands() {
    return plan.expectations().bands().stream()
        .filter(band -> MEMORY.contains(band.metric()))
        .filter(band -> band.covers(band.metric(), workload.contexts().get(0), 1))
        .toList();
  }

  @Override
  public Trial measure(int row, List<String> flags, DoublePredicate hopeless) {
    long began = System.nanoTime();
    Path folder = session.ledger.file(name(row, ""));
    Disk.deleteTree(folder);
    try (Telemetry telemetry = Telemetry.start(folder)) {
      try (ServerHandle handle = start(flags, row, ReceiptRecorder.SERVER_LOG)) {
        Optional<Verdict> miss =
            atReady(handle.server()).stream().filter(verdict -> !verdict.passed()).findFirst();
        if (miss.isPresent()) {
          return Trial.missedAtReady(miss.get(), Numbers.secondsSince(began));
        }
        TrialRuns runs = new TrialRuns(session, folder, cell, memoryBands());
        runs.take(handle, telemetry, workload, hopeless);
        return runs.trial(notes(handle.server(), flags), Numbers.secondsSince(began));
      } catch (TokenbandException e) {
        return Trial.failed(cause(e), Numbers.secondsSince(began));
      }
    }
  }

  private List<Verdict> atReady(RunningServer server) {
    FenceTally fences = new FenceTally();
    fences.add(server.fences());
    fences.hold(Fence.QUIET); // The test waited for it, and the controls watch it from there on.
    List<Verdict> verdicts =
        new ArrayList<>(SetupProofs.of(server.setup()).atReady(plan.expectations()));
    verdicts.addAll(fences.judge(plan.fences().required()));
    return verdicts;
  }

  private List<String> notes(RunningServer server, List<String> flags) {
    Flags given = new Flags(session.bench.prepare(start).flagTable(), flags, Map.of());
    boolean hasExperts = ((RunningLlama) server).model().hasExperts();
    boolean usualPriority = Priorities.asInherited(server.process().orElseThrow().pids());
    return Stream.concat(
            IdleFlags.in(given, server.setup().facts(), hasExperts, usualPriority).stream(),
            server.warnings().stream())
        .toList();
  }

  @Override
  public CandidateComparison duel(
      int row, List<String> challenger, List<String> incumbent, boolean mayDrop) {
    long began = System.nanoTime();
    try {
      return CandidateComparisons.run(
          () -> start(challenger, row, "challenger.log"),
          () -> start(incumbent, row, "incumbent.log"),
          workload,
          cell.metric(),
          mayDrop,
          session.progress);
    } catch (TokenbandException e) {
      return CandidateComparison.failed(cause(e), Numbers.secondsSince(began));
    } finally {
      session.bench.close(); // Saved contexts would add up to gigabytes for each candidate.
    }
  }

  @Override
  public FreeMemory memory() {
    return new FreeMemory(
        Machines.availableMemoryMib(),
        Machines.gpuMemory().map(Machines.GpuMemory::usedMib).orElse(null));
  }

  @Override
  public void pause(double seconds) {
    try {
      Thread.sleep(Math.round(seconds * 1000));
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("the machine to be as it was", e);
    }
  }

  private ServerHandle start(List<String> flags, int row, String log) {
    return session.bench.start(start.withArgs(flags), name(row, log));
  }

  private static String name(int row, String file) {
    return FOLDER + "/row-" + row + "/" + file;
  }

  /** A timeout is no fault of the flags, so it ends the sweep and leaves it to be resumed. */
  private static String cause(TokenbandException failure) {
    if (Thread.currentThread().isInterrupted()) {
      throw failure;
    }
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }
}
