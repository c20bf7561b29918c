package dev.tokenband.internal.run.baseline;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.run.answers.AnswerGuard;
import dev.tokenband.internal.run.answers.AnswerSheet;
import dev.tokenband.internal.run.answers.AnswerStandard;
import dev.tokenband.internal.run.answers.Examination;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code @ExpectSameAnswers} beside a baseline: it records answers, or holds a run against them.
 */
public final class RecordedAnswersCheck implements Check {
  private final Path baselineFile;
  private final AnswerPlan plan;
  private final boolean records;
  private @Nullable AnswerSheet sheet;
  private List<Verdict> verdicts = List.of();

  public RecordedAnswersCheck(Path baselineFile, AnswerPlan plan, boolean records) {
    this.baselineFile = baselineFile;
    this.plan = plan;
    this.records = records;
  }

  @Override
  public Findings atReady(CheckContext test, Setup setup) {
    if (records) {
      return Findings.NONE;
    }
    sheet = AnswerSheet.read(file(test)).orElse(null);
    return sheet != null
        ? Findings.NONE
        : Findings.of(
            List.of(
                Verdict.of(
                        Outcome.VOID,
                        AnswerJudge.SUBJECT,
                        "none are recorded for this test and machine")
                    .followedBy(List.of("Record them with: " + recordCommand(test)))));
  }

  @Override
  public Findings measure(CheckContext test) {
    List<Cell> cells = test.receipt().series().stream().map(Series::cell).toList();
    Examination examination =
        new Examination(
            cells.stream().mapToInt(Cell::context).max().orElse(0),
            cells.stream().mapToInt(Cell::concurrency).max().orElse(1),
            test.plan().workload().requestFields(),
            null);
    if (records) {
      sheet =
          test.withServer(
              server -> {
                examination.avoidDates(server.publicClient());
                return AnswerGuard.record(examination, server, true);
              });
      return Findings.NONE;
    }
    AnswerGuard guard =
        new AnswerGuard(examination, new AnswerStandard(plan, "the baseline", false));
    AnswerRecord found =
        test.withServer(server -> guard.holdAgainst(requireNonNull(sheet), server));
    verdicts =
        new AnswerJudge(found)
                .verdict(plan, List.of("To make these the baseline, run: " + recordCommand(test)))
                .stream()
                .toList();
    return Findings.NONE.with(found);
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    if (records
        && sheet != null
        && methodPassed
        && Misses.worst(test.receipt().verdicts()) == Outcome.PASS) {
      sheet.write(file(test));
      test.progress()
          .say(
              "Recorded the answers in " + UserPaths.shown(file(test)) + ". Commit that file too.");
    }
    return Findings.of(verdicts);
  }

  private static String recordCommand(CheckContext test) {
    return test.plan().identity().repeatCommand() + " -D" + Settings.RECORD + "=true";
  }

  /** A file for each entry, since answers are large and would bury the figures in a diff. */
  private Path file(CheckContext test) {
    BaselineKey key = BaselineCheck.key(test).key();
    String stem = String.valueOf(baselineFile.getFileName()).replaceFirst("\\.json$", "");
    return baselineFile
        .resolveSibling(stem + "-answers")
        .resolve(Hashes.sha256(Json.line(key)).substring(0, 16) + ".json");
  }
}
