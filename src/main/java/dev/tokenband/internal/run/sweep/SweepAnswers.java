package dev.tokenband.internal.run.sweep;

import dev.tokenband.internal.core.judge.AnswerJudge;
import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.run.answers.AnswerGuard;
import dev.tokenband.internal.run.answers.AnswerSheet;
import dev.tokenband.internal.run.answers.AnswerStandard;
import dev.tokenband.internal.run.answers.Examination;
import dev.tokenband.internal.server.launch.ServerHandle;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds the answers of each set of flags against those of the first that ran, which is usually the
 * start.
 */
final class SweepAnswers {
  private final AnswerPlan plan;
  private final Examination examination;
  private final Path file;
  private final Set<List<String>> asked = new HashSet<>();
  private final Map<List<String>, AnswerRecord> found = new HashMap<>();
  private @Nullable AnswerSheet first;

  /** {@code file} keeps the first answers for a sweep that is resumed. */
  SweepAnswers(AnswerPlan plan, Examination examination, Path file) {
    this.plan = plan;
    this.examination = examination;
    this.file = file;
  }

  /** That trial, with what its flags cost in answers. Each set of flags is asked only once. */
  Trial of(Trial trial, List<String> flags, ServerHandle server) {
    if (!plan.comparesAnswers() || trial.samples().isEmpty()) {
      return trial;
    }
    if (asked.add(flags)) {
      ask(flags, server);
    }
    AnswerRecord record = found.get(flags);
    if (record == null) {
      return trial;
    }
    return trial.answering(
        record
            .headline()
            .map(worst -> new SweepRecord.AnswerCost(worst.divergence(), record.beyondRounding()))
            .orElse(null),
        new AnswerJudge(record)
            .verdict(plan, List.of())
            .filter(each -> !each.passed())
            .orElse(null));
  }

  private void ask(List<String> flags, ServerHandle server) {
    if (first == null) {
      first = AnswerSheet.read(file).orElse(null);
    }
    if (first == null) {
      first = AnswerGuard.record(examination, server, plan.declared());
      first.write(file);
    } else {
      AnswerGuard guard =
          new AnswerGuard(examination, new AnswerStandard(plan, "the start", false));
      found.put(flags, guard.holdAgainst(first, server));
    }
  }
}
