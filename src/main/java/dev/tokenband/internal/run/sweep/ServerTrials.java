package dev.tokenband.internal.run.sweep;

import dev.tokenband.Fence;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.FenceTally;
import dev.tokenband.internal.core.judge.SetupProofs;
import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.host.telemetry.UsedCards;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.SeriesMeasurer;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.run.answers.Examination;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.compare.MeasuredStart;
import dev.tokenband.internal.run.compare.Side;
import dev.tokenband.internal.run.compare.StartRecord;
import dev.tokenband.internal.server.launch.FlagEffect;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.launch.ServerLauncher;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.stream.Stream;

/** Answers a sweep's questions with real servers, behind the test's fences. */
final class ServerTrials implements TrialRunner {
  /** Holds a folder for each row, with the same files as a test's own. */
  static final String FOLDER = "sweep";

  private final CheckContext test;
  private final TestPlan plan;
  private final ServerPlan start;
  private final UsedCards cards = new UsedCards();
  private final Map<List<String>, List<MeasuredStart>> dearStarts = new HashMap<>();
  private final Traffic traffic;
  private final Experiment compared;
  private final SweepAnswers answers;

  ServerTrials(CheckContext test, ServerPlan start, Metric metric, AnswerPlan expected) {
    this.test = test;
    this.start = start;

    plan = test.plan();
    traffic = test.traffic().heaviest().asFixedWork();
    List<Metric> metrics =
        traffic.rewardsQueueing(metric) ? List.of(metric, Metric.TTFT_MS) : List.of(metric);
    compared = traffic.experimentsFor(metrics).get(0);
    answers =
        new SweepAnswers(
            expected,
            Examination.like(List.of(compared), plan.workload().requestFields()),
            plan.file(FOLDER + "/answers.json"));
  }

  Cell cell() {
    return compared.cells().get(0);
  }

  List<Band> memoryBands() {
    int context = traffic.scenarios().get(0).context();
    return plan.expectations().bands().stream()
        .filter(band -> MetricTraits.of(band.metric()).fromSensor())
        .filter(band -> band.covers(band.metric(), context, cell().concurrency(), cell().rate()))
        .toList();
  }

  @Override
  public Trial measure(int row, List<String> flags, DoublePredicate hopeless) {
    long began = System.nanoTime();
    Path folder = plan.file(name(row, ""));
    Disk.deleteTree(folder);
    try (Telemetry telemetry = Telemetry.start(folder)) {
      List<Machines.GpuMemory> before = Machines.gpuMemory();
      try (ServerHandle handle = start(flags, row, "server.log")) {
        cards.note(before, Machines.gpuMemory());
        Optional<Verdict> miss =
            atReady(handle.server()).stream().filter(verdict -> !verdict.passed()).findFirst();
        if (miss.isPresent()) {
          return Trial.missedAtReady(miss.get(), Numbers.secondsSince(began));
        }
        TrialSamples samples = new TrialSamples(folder, cell());
        List<Series> measured = measure(handle, telemetry, samples, hopeless);
        FlagEffect idle = launcher(flags).flagEffect(handle.server());
        List<String> notes =
            Stream.concat(idle.notes().stream(), handle.server().warnings().stream()).toList();
        Trial trial =
            samples.trial(
                measured,
                memoryBands(),
                notes,
                idle.key(),
                Numbers.secondsSince(began),
                handle.server().loadSeconds());
        return answering(trial, flags, handle).lasting(Numbers.secondsSince(began));
      } catch (TokenbandException e) {
        return Trial.failed(cause(e), Numbers.secondsSince(began));
      }
    }
  }

  private List<Series> measure(
      ServerHandle handle, Telemetry telemetry, TrialSamples samples, DoublePredicate hopeless) {
    telemetry.watch(handle.server().process().orElse(null));
    try {
      return new SeriesMeasurer(
              handle, telemetry, plan.fences().mustBeQuiet(), 0, samples, test.progress())
          .measure(
              traffic,
              memoryBands(),
              (experiment, sample) -> samples.add(experiment, sample, hopeless));
    } catch (TokenbandException e) {
      throw handle.server().explain(e);
    }
  }

  private Trial answering(Trial trial, List<String> flags, ServerHandle handle) {
    try {
      return answers.of(trial, flags, handle);
    } catch (TokenbandException e) {
      throw handle.server().explain(e);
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

  @Override
  public CandidateComparison compare(
      int row,
      List<String> challenger,
      List<String> incumbent,
      boolean mayDrop,
      double budgetSeconds) {
    long began = System.nanoTime();
    FailureWatch rival = new FailureWatch(() -> start(incumbent, row, "incumbent.log"));
    // A confirmation, which may drop nothing, must rest on fresh starts alone.
    StartRecord record =
        new StartRecord(mayDrop ? dearStarts.getOrDefault(incumbent, List.of()) : List.of());
    try {
      CandidateComparison result =
          CandidateComparisons.run(
              () -> start(challenger, row, "challenger.log"),
              rival,
              start.collidesWith(start),
              record,
              compared,
              mayDrop,
              budgetSeconds,
              plan.file(name(row, "")),
              test.progress());
      dearStarts.put(challenger, record.worthReusing(Side.CANDIDATE));
      dearStarts.put(incumbent, record.worthReusing(Side.REFERENCE));
      return record.earlier() > 0 ? result.onReusedStarts() : result;
    } catch (TokenbandException e) {
      return rival.caused(e)
          ? CandidateComparison.incumbentFailed(cause(e), Numbers.secondsSince(began))
          : CandidateComparison.failed(cause(e), Numbers.secondsSince(began));
    } finally {
      test.servers().deleteSavedContexts();
    }
  }

  @Override
  public FreeMemory memory() {
    return new FreeMemory(Machines.availableMemoryMib(), cards.usedMib(Machines.gpuMemory()));
  }

  @Override
  public void pause(double seconds) {
    // The machine has changed.
    dearStarts.clear();
    try {
      Thread.sleep(Math.round(seconds * 1000));
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("the machine to be as it was", e);
    }
  }

  private ServerHandle start(List<String> flags, int row, String log) {
    return test.servers().start(launcher(flags), name(row, log));
  }

  private ServerLauncher launcher(List<String> flags) {
    return test.servers().prepare(start.withArgs(flags));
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
