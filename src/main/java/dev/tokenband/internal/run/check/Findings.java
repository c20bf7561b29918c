package dev.tokenband.internal.run.check;

import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.core.result.CauseRecord;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one step of a check found.
 *
 * @param fences the fences around the servers that it started
 * @param nextServer a set-up that takes the place of the server under test
 */
public record Findings(
    List<Verdict> verdicts,
    List<String> warnings,
    List<FenceReport> fences,
    @Nullable Comparison comparison,
    @Nullable SweepRecord sweep,
    @Nullable AnswerRecord answers,
    @Nullable CauseRecord cause,
    @Nullable ServerPlan nextServer) {
  public static final Findings NONE = of(List.of());

  public static Findings warning(String text) {
    return NONE.warnedBy(List.of(text));
  }

  public static Findings of(List<Verdict> verdicts) {
    return new Findings(verdicts, List.of(), List.of(), null, null, null, null, null);
  }

  public static Findings of(CauseRecord cause) {
    return new Findings(List.of(), List.of(), List.of(), null, null, null, cause, null);
  }

  public static Findings of(
      Comparison comparison, List<String> warnings, List<FenceReport> fences) {
    return new Findings(List.of(), warnings, fences, comparison, null, null, null, null);
  }

  public static Findings of(
      SweepRecord sweep, List<Verdict> verdicts, @Nullable ServerPlan winner) {
    return new Findings(verdicts, List.of(), List.of(), null, sweep, null, null, winner);
  }

  public Findings warnedBy(List<String> texts) {
    return new Findings(verdicts, texts, fences, comparison, sweep, answers, cause, nextServer);
  }

  public Findings with(@Nullable AnswerRecord found) {
    return new Findings(verdicts, warnings, fences, comparison, sweep, found, cause, nextServer);
  }
}
