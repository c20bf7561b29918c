package dev.tokenband.internal.run.check;

import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.core.result.ReceiptSection;
import dev.tokenband.internal.core.result.Verdict;
import java.util.List;
import java.util.stream.Stream;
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
    List<ReceiptSection> sections,
    @Nullable ServerPlan nextServer) {
  public static final Findings NONE = of(List.of());

  public static Findings warning(String text) {
    return NONE.warnedBy(List.of(text));
  }

  public static Findings of(List<Verdict> verdicts) {
    return new Findings(verdicts, List.of(), List.of(), List.of(), null);
  }

  public Findings warnedBy(List<String> texts) {
    return new Findings(verdicts, texts, fences, sections, nextServer);
  }

  public Findings behind(List<FenceReport> reports) {
    return new Findings(verdicts, warnings, reports, sections, nextServer);
  }

  public Findings with(@Nullable ReceiptSection section) {
    return new Findings(
        verdicts,
        warnings,
        fences,
        Stream.concat(sections.stream(), Stream.ofNullable(section)).toList(),
        nextServer);
  }

  public Findings goingOnWith(@Nullable ServerPlan server) {
    return new Findings(verdicts, warnings, fences, sections, server);
  }
}
