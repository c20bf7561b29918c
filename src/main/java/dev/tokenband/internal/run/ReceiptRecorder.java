package dev.tokenband.internal.run;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.judge.BuildJudge;
import dev.tokenband.internal.core.judge.FenceTally;
import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.CauseRecord;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ReceiptSection;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.measure.RawRow;
import dev.tokenband.internal.measure.SampleLog;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.results.report.UpstreamReport;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.internal.results.write.SweepFile;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.compare.PairRow;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Secrets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects what one test finds, and rewrites receipt.json after each phase and each sample. */
final class ReceiptRecorder implements SampleLog {
  static final String SERVER_LOG = "server.log";
  private static final Set<String> RESULTS =
      Set.of(
          TestReceipt.FILE_NAME,
          RegistryRecord.FILE_NAME,
          SweepFile.FILE_NAME,
          PairRow.FILE_NAME,
          UpstreamReport.FILE_NAME);

  private static final Pattern OWN_LOG =
      Pattern.compile("(server-\\d+|comparison-\\w+|download)(\\.log)?");

  private static final String CPU_RECEIPT =
      "CPU time at each run's start and end is in memory-receipts.jsonl; telemetry-1hz.csv and each run's usage split it at the first token";

  private final List<Verdict> verdicts = new ArrayList<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final List<Load> loads = new ArrayList<>();
  private final FenceTally fences = new FenceTally();
  private List<Series> series = List.of();
  private boolean seriesKept;
  private boolean warnedOfLoad;
  private int windowsOfDoubtfulIdentity;

  private final TestIdentity identity;
  private final Map<Class<?>, ReceiptSection> sections = new HashMap<>();
  private final @Nullable TestPlan plan;
  private final Secrets secrets;
  private final String started = now();
  private final List<Run> runs = new ArrayList<>();
  private @Nullable Machine machine;
  private @Nullable ServerProcess process;
  private @Nullable Setup setup;
  private @Nullable Double loadSeconds;
  private String readyAt = "";
  private String phase = "planned";
  private @Nullable Outcome outcome;
  private @Nullable Instant ended;
  private @Nullable String error;

  /**
   * Clears away an earlier run's files. The plan is null for a test whose annotations are wrong.
   */
  ReceiptRecorder(TestIdentity identity, @Nullable TestPlan plan) {
    this.identity = identity;
    this.plan = plan;
    secrets = plan == null ? Secrets.NONE : plan.secrets();
    Disk.createFolder(identity.folder());
    for (String name : requireNonNullElse(identity.folder().toFile().list(), new String[0])) {
      if (RESULTS.contains(name) || OWN_LOG.matcher(name).matches()) {
        Disk.deleteTree(file(name));
      }
    }
    Disk.replace(file(SERVER_LOG), "");
    Disk.replace(file(RawRow.FILE_NAME), "");
  }

  private Path file(String name) {
    return identity.folder().resolve(name);
  }

  Machine machine() {
    if (machine == null) {
      machine = Machines.describe();
    }
    return machine;
  }

  void phase(String name) {
    phase = name;
    write();
  }

  void started(ServerProcess server) {
    process = server;
    write();
  }

  void ready(RunningServer server) {
    setup = server.setup();
    loadSeconds = server.loadSeconds();
    readyAt = now();
    warnings.addAll(server.warnings());
    BuildJudge.unusedCpuFeatures(setup.facts(), machine()).ifPresent(warnings::add);
    fences.add(server.fences());
  }

  @Override
  public void raw(RawRow row) {
    Disk.append(file(RawRow.FILE_NAME), Json.line(row) + "\n");
  }

  @Override
  public void ran(Run run) {
    runs.add(run);
    write();
  }

  @Override
  public void sustained(Load window, @Nullable Doubt doubt) {
    loads.add(window);
    windowsOfDoubtfulIdentity += doubt != null && doubt.reason() == Doubt.Reason.IDENTITY ? 1 : 0;
    write();
  }

  @Override
  public void disturbed(String noun, String evidence) {
    fences.miss(Fence.QUIET, evidence);
    if (!warnedOfLoad && plan != null && !plan.fences().mustBeQuiet()) {
      warnedOfLoad = true;
      warnings.add(
          "The machine was not quiet; "
              + evidence
              + ". @Fenced(QUIET) repeats such "
              + noun
              + "s.");
    }
  }

  @Override
  public void summed(List<Series> measured) {
    if (!seriesKept) {
      series = measured;
      // Arrivals leave no runs, and a capacity search may take an hour.
      if (measured.stream().anyMatch(one -> one.cell().rate() != null)) {
        write();
      }
    }
  }

  /** The series that are judged. Those of later starts, as for a baseline, do not replace them. */
  void keepSeries(List<Series> measured) {
    series = measured;
    seriesKept = true;
  }

  void add(Findings findings) {
    verdicts.addAll(findings.verdicts());
    warnings.addAll(findings.warnings());
    findings.fences().forEach(fences::add);
    findings.sections().forEach(section -> sections.put(section.getClass(), section));
  }

  private <T extends ReceiptSection> @Nullable T section(Class<T> kind) {
    return kind.cast(sections.get(kind));
  }

  /** The result of waiting for a quiet machine: why it stayed busy, or empty. */
  void quiet(Optional<String> busy) {
    busy.ifPresentOrElse(why -> fences.miss(Fence.QUIET, why), () -> fences.hold(Fence.QUIET));
  }

  List<Verdict> judgeFences(Set<Fence> required) {
    return fences.judge(required);
  }

  boolean allPassed() {
    return Misses.worst(verdicts) == Outcome.PASS;
  }

  int runCount() {
    return runs.size();
  }

  /** Call {@link #write} afterwards. */
  void end(Outcome ending, @Nullable String message) {
    outcome = ending;
    ended = Instant.now();
    error = message == null ? null : secrets.mask(message);
  }

  Path write() {
    Path file = file(TestReceipt.FILE_NAME);
    Disk.replace(file, Json.pretty(receipt()));
    return file;
  }

  ResultFile result() {
    return ResultFiles.of(file(TestReceipt.FILE_NAME), receipt());
  }

  TestReceipt receipt() {
    Expectations expected = plan == null ? Expectations.NONE : plan.expectations();
    String rowId = rowId();
    SetupNotes notes = new SetupNotes(setup, expected, readyAt);
    long identical = runs.stream().filter(run -> run.identity().equals(Run.OK)).count();
    // A window counts a request once its identity is confirmed, and ends at the first that fails.
    long streamed = loads.stream().mapToLong(Load::requests).sum();

    Instant written = requireNonNullElse(ended, Instant.now());
    return new TestReceipt(
        TestReceipt.SCHEMA_VERSION,
        plan == null ? ServerPlan.USUAL_KIND : plan.server().kind(),
        plan == null || plan.server().label().isEmpty() ? defaultLabel() : plan.server().label(),
        rowId,
        identity.name(),
        identity.invocation(),
        identity.repeatCommand(),
        outcome,
        error,
        outcome == null ? "running" : "ended",
        phase,
        outcome == null
            ? null
            : new TestReceipt.EndStatus(
                phase, runs.size(), written.toEpochMilli() / 1000.0, utc(written)),
        started,
        utc(written),
        List.copyOf(verdicts),
        warnings.stream().map(secrets::mask).toList(),
        notes.band(),
        notes.buildArch(),
        notes.draftHead(),
        notes.placement(),
        fences.held(),
        fences.missed(),
        (identical + streamed) + "/" + (runs.size() + streamed + windowsOfDoubtfulIdentity),
        CPU_RECEIPT,
        setup == null ? List.of() : setup.flags(),
        process == null ? null : process.pid(),
        process == null || !process.onExit().isDone() ? null : process.onExit().join(),
        loadSeconds,
        machine(),
        plan == null ? null : plan.settings().machine(),
        Machines.hostName(),
        setup,
        series,
        List.copyOf(runs),
        List.copyOf(loads),
        section(Comparison.class),
        section(SweepRecord.class),
        identity.displayName(),
        identity.arguments(),
        plan == null ? null : plan.work(),
        section(AnswerRecord.class),
        section(CauseRecord.class));
  }

  private String defaultLabel() {
    return identity.arguments() == null ? rowId() : rowId() + " " + identity.arguments();
  }

  private String rowId() {
    String invocation = identity.invocation().isEmpty() ? "" : "-" + identity.invocation();
    return (identity.shortName() + invocation)
        .replaceAll("[^\\p{L}\\p{N}]+", "-")
        .toLowerCase(Locale.ROOT);
  }

  private static String now() {
    return utc(Instant.now());
  }

  private static String utc(Instant instant) {
    return instant.truncatedTo(ChronoUnit.MILLIS).toString();
  }
}
