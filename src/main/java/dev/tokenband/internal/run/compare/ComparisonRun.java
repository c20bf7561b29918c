package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.judge.ComparisonJudge;
import dev.tokenband.internal.core.judge.FenceJudge;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.run.answers.AnswerGuard;
import dev.tokenband.internal.run.answers.AnswerStandard;
import dev.tokenband.internal.run.answers.Examination;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.run.check.MeasuringConditions;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.launch.ServerLauncher;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one test's comparison, goes on with an unfinished one, and writes its pairs beside the
 * receipt.
 */
public final class ComparisonRun {
  private final ComparisonPlan plan;
  private final List<FenceReport> fences = new ArrayList<>();
  private @Nullable MemoryBudget memory;
  private @Nullable ServerHandle handedOver;
  private @Nullable AnswerRecord answers;
  private @Nullable Symptom symptom;
  private @Nullable StartJournal<MeasuredStart> journal;
  private String identity = "";
  private int furtherLoads;

  public ComparisonRun(ComparisonPlan plan) {
    this.plan = plan;
  }

  public ComparisonPlan plan() {
    return plan;
  }

  /** Installs the reference, and refuses it if it cannot work. */
  public ServerLauncher prepare(ServerPool servers) {
    return servers.prepareRespelled(plan.reference(), plan.referenceWorkload());
  }

  /** Reads the idle machine's memory, since the test's own start will be the comparison's first. */
  public void beforeStart() {
    memory = new MemoryBudget();
  }

  /** {@code eachReference} sees every start of the reference before it is measured. */
  public ComparisonResult compare(
      CheckContext test,
      List<Experiment> experiments,
      Map<Cell, Question> questions,
      Consumer<ServerHandle> eachReference) {
    ComparisonSetup setup = setup(test, experiments, questions, eachReference);
    identity = identity(test, setup);
    // Nothing shows whether an attached server is still the one that was measured.
    journal =
        setup.attached().isEmpty()
            ? new StartJournal<>(
                test.plan().file(StartJournal.FILE_NAME), identity, MeasuredStart.class)
            : null;
    StartRecord record = journal == null ? new StartRecord(List.of()) : new StartRecord(journal);
    if (record.earlier() > 0) {
      test.progress()
          .say(
              "The comparison goes on from %s in %s. Delete that file to start over."
                  .formatted(
                      Numbers.count(record.earlier(), "start"),
                      UserPaths.shown(test.plan().file(StartJournal.FILE_NAME))));
    }
    ComparisonResult result;
    try (ServerHandle unmeasured = test.takeServer().orElse(null)) {
      handedOver = unmeasured;
      double spent = unmeasured == null ? 0 : unmeasured.server().loadSeconds();
      result =
          new PairedComparison(
                  setup,
                  record,
                  requireNonNull(memory),
                  spent,
                  plan.answers().comparesAnswers()
                      ? new AnswerGuard(examination(test, experiments), standard(test))
                      : null,
                  test.progress())
              .run(cell -> false);
    }
    answers = record.answers().orElse(null);
    Disk.replace(
        test.plan().file(PairRow.FILE_NAME),
        PairRow.of(result).stream().map(row -> Json.line(row) + "\n").collect(joining()));
    if (journal != null && result.outOfTime()) {
      return result.advising("Its starts are kept: run it again, and it goes on from there.");
    }
    symptom = symptomOf(test, setup, record, result).orElse(null);
    if (symptom == null || !plan.explain()) {
      forgetStarts();
    }
    return result;
  }

  /** A search for the cause goes on from them, so they are kept until it has ended. */
  public void forgetStarts() {
    if (journal != null) {
      journal.delete();
    }
  }

  /** What the verdict's first line is about. Empty unless that is a regression. */
  public Optional<Symptom> symptom() {
    return Optional.ofNullable(symptom);
  }

  /** For a regression that needed no comparison, since one start shows it. */
  public void found(CheckContext test, String subject, Predicate<ServerHandle> shows) {
    symptom = new ShownFault(subject, server -> startAnother(test, server), () -> shows);
  }

  private Optional<Symptom> symptomOf(
      CheckContext test, ComparisonSetup setup, StartRecord record, ComparisonResult result) {
    if (answers != null && answers.settled() && answers.failed()) {
      return Optional.of(
          new ShownFault(
              AnswerJudge.SUBJECT,
              server -> startAnother(test, server),
              new WrongAnswers(
                  examination(test, setup.experiments()),
                  standard(test),
                  () -> startReferenceAgain(test))));
    }
    return new ComparisonJudge(result.comparison(), result.cells())
        .with(Outcome.REGRESSION).stream()
            .filter(cell -> cell.standing().question().goal() == Question.Goal.NO_SLOWER)
            .findFirst()
            .map(
                worst ->
                    new WorseFigure(
                        setup,
                        record,
                        worst,
                        requireNonNull(memory),
                        server -> startAnother(test, server),
                        () -> startReferenceAgain(test),
                        test.progress()));
  }

  private ServerHandle startAnother(CheckContext test, ServerPlan server) {
    ServerLauncher launcher = test.servers().prepareRespelled(server, test.plan().workload());
    furtherLoads++;
    return start(test, launcher, "comparison-server.log");
  }

  /** Its failure must not pass for one of the set-up that is being tried. */
  private ServerHandle startReferenceAgain(CheckContext test) {
    furtherLoads++;
    try {
      return startReference(test, server -> {});
    } catch (TokenbandException e) {
      throw new VoidException(String.valueOf(e.getMessage()));
    }
  }

  /** Those that its symptom has taken. */
  public int furtherLoads() {
    return furtherLoads;
  }

  /** As text that may hold secrets. */
  public String identity() {
    return identity;
  }

  private AnswerStandard standard(CheckContext test) {
    return new AnswerStandard(
        plan.answers(), plan.against(), test.server().differsOnlyInBuild(plan.reference()));
  }

  private Examination examination(CheckContext test, List<Experiment> experiments) {
    // A field that only one side gets, such as a schema, is meant to change its answers.
    ObjectNode shared = test.plan().workload().requestFields().deepCopy();
    shared
        .properties()
        .removeIf(
            field ->
                !field
                    .getValue()
                    .equals(plan.referenceWorkload().requestFields().get(field.getKey())));
    return Examination.like(experiments, shared);
  }

  /** For the receipt. */
  public Findings findings(ComparisonResult result, List<String> moreWarnings) {
    return Findings.NONE
        .warnedBy(Stream.concat(result.warnings().stream(), moreWarnings.stream()).toList())
        .behind(List.copyOf(fences))
        .with(result.comparison())
        .with(answers);
  }

  /**
   * Those verdicts on speed, and the one on answers. Wrong answers leave speed undecided, which
   * then is no news.
   */
  public List<Verdict> besideAnswers(ComparisonResult result, List<Verdict> onSpeed) {
    // A comparison that ended early may have left a close call open.
    if (answers == null || (!answers.settled() && !onSpeed.stream().allMatch(Verdict::passed))) {
      return onSpeed;
    }
    boolean failed = answers.failed();
    List<String> differences =
        new ComparisonJudge(result.comparison(), result.cells()).differences();
    return Stream.concat(
            onSpeed.stream().filter(verdict -> !failed || verdict.outcome() != Outcome.VOID),
            new AnswerJudge(answers).verdict(plan.answers(), differences).stream())
        .toList();
  }

  private ComparisonSetup setup(
      CheckContext test,
      List<Experiment> experiments,
      Map<Cell, Question> questions,
      Consumer<ServerHandle> eachReference) {
    WorkloadPlan workload = test.plan().workload();
    Set<Side> attached = EnumSet.allOf(Side.class);
    attached.removeIf(
        side -> !(side == Side.CANDIDATE ? test.server() : plan.reference()).attached());

    return new ComparisonSetup(
        () -> startCandidate(test),
        () -> startReference(test, eachReference),
        plan.against(),
        experiments,
        questions,
        plan.budgetSeconds(),
        plan.starts(),
        attached,
        test.server().collidesWith(plan.reference()),
        isGreedy(workload) && workload.equals(plan.referenceWorkload()),
        test.plan().identity().folder());
  }

  /** All that the starts and their judging depend on. The budget is no part of that. */
  private String identity(CheckContext test, ComparisonSetup setup) {
    return List.of(
            MeasuringConditions.of(test, test.server()),
            plan.reference(),
            prepare(test.servers()).fingerprint(),
            plan.referenceWorkload(),
            plan.starts(),
            plan.answers(),
            setup.experiments().stream()
                .map(
                    each ->
                        List.of(
                            each.cells(),
                            each.cells().stream().map(setup::question).toList(),
                            each.scenario().longestAnswer(),
                            each.slo()))
                .toList())
        .toString();
  }

  private ServerHandle startCandidate(CheckContext test) {
    ServerHandle handle = handedOver;
    handedOver = null;
    return handle != null
        ? handle
        : start(test, test.servers().prepare(test.server()), "comparison-server.log");
  }

  public ServerHandle startReference(CheckContext test, Consumer<ServerHandle> look) {
    ServerHandle handle;
    try {
      handle = start(test, prepare(test.servers()), "comparison-reference.log");
    } catch (VoidException unfenced) {
      throw unfenced;
    } catch (TokenbandException e) {
      throw new TokenbandException(
          "The reference, " + plan.against() + ", did not start. " + e.getMessage(), e);
    }
    return checked(handle, look);
  }

  /** A start outside a required fence ends the test at once, so it can never be resumed from. */
  private ServerHandle start(CheckContext test, ServerLauncher launcher, String log) {
    return checked(
        test.servers().start(launcher, log),
        handle -> {
          if (!handle.server().attached()) {
            fences.add(handle.server().fences());
            FenceJudge.requireAvailable(
                test.plan().fences().required(), handle.server().fences().missed());
          }
        });
  }

  private static ServerHandle checked(ServerHandle handle, Consumer<ServerHandle> check) {
    try {
      check.accept(handle);
      return handle;
    } catch (RuntimeException e) {
      handle.close();
      throw e;
    }
  }

  private static boolean isGreedy(WorkloadPlan workload) {
    return workload.requestFields().path("temperature").asDouble(0) == 0;
  }
}
