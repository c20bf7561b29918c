package dev.tokenband.internal.core.judge;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Fence;
import dev.tokenband.internal.core.plan.BuildExpectation;
import dev.tokenband.internal.core.plan.DraftExpectation;
import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.plan.PlacementExpectation;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.server.log.OffloadFlags;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a receipt holds about its server, put to the judges. Annotations and assertions share it.
 */
public final class SetupProofs {
  private final ServerFacts facts;
  private final @Nullable Setup setup;
  private final List<Run> runs;
  private final List<Load> loads;
  private final List<String> fencesHeld;
  private final Map<String, String> fencesMissed;

  private SetupProofs(
      ServerFacts facts,
      @Nullable Setup setup,
      List<Run> runs,
      List<Load> loads,
      List<String> fencesHeld,
      Map<String, String> fencesMissed) {
    this.facts = facts;
    this.setup = setup;
    this.runs = runs;
    this.loads = loads;
    this.fencesHeld = fencesHeld;
    this.fencesMissed = fencesMissed;
  }

  /** A server that is ready, before any run. */
  public static SetupProofs of(Setup setup) {
    return new SetupProofs(setup.facts(), setup, List.of(), List.of(), List.of(), Map.of());
  }

  public static SetupProofs of(ResultFile file) {
    TestReceipt receipt = file.receipt();
    return receipt == null
        ? new SetupProofs(file.facts(), null, List.of(), List.of(), file.fencesHeld(), Map.of())
        : new SetupProofs(
            file.facts(),
            receipt.setup(),
            receipt.runs(),
            receipt.loads(),
            file.fencesHeld(),
            receipt.fencesMissed());
  }

  /** All that can be judged before a request is measured. */
  public List<Verdict> atReady(Expectations expected) {
    Stream<Verdict> proofs =
        Stream.of(
                Optional.ofNullable(expected.build()).map(this::build),
                Optional.ofNullable(expected.draft()).map(this::draftHead),
                Optional.ofNullable(expected.placement()).map(this::placement))
            .flatMap(Optional::stream);
    return Stream.concat(
            proofs, expected.facts().stream().map(fact -> FactJudge.judge(fact, facts)))
        .toList();
  }

  public Verdict build(BuildExpectation expected) {
    boolean cpuAsked = setup != null && OffloadFlags.askForCpu(setup.flags());
    return BuildJudge.judge(expected, facts, cpuAsked);
  }

  public Verdict draftHead(DraftExpectation expected) {
    return DraftJudge.atReady(expected, facts, setup == null ? null : setup.slotsSpeculate());
  }

  /**
   * What the runs and windows drafted. Empty where there were none and no acceptance is expected.
   */
  public Optional<Verdict> drafting(DraftExpectation expected) {
    if (facts.engine() != null && sum(Run::draftTokens, Load::draftTokens) == 0) {
      // Not all of them count drafts, so 0 does not mean that nothing was drafted.
      return Double.isNaN(expected.minAcceptance())
          ? Optional.empty()
          : Optional.of(
              Verdict.of(
                  Outcome.VOID,
                  "drafting",
                  "neither this server's responses nor its /metrics count any drafted tokens, so there is no acceptance to judge. Remove minAcceptance."));
    }
    return runs.isEmpty() && loads.isEmpty() && Double.isNaN(expected.minAcceptance())
        ? Optional.empty()
        : Optional.of(
            DraftJudge.afterRuns(
                expected,
                sum(Run::draftTokens, Load::draftTokens),
                sum(Run::draftAccepted, Load::draftAccepted)));
  }

  private long sum(
      Function<Run, @Nullable Integer> ofRun, Function<Load, @Nullable Long> ofWindow) {
    return runs.stream().mapToLong(run -> requireNonNullElse(ofRun.apply(run), 0)).sum()
        + loads.stream().mapToLong(load -> requireNonNullElse(ofWindow.apply(load), 0L)).sum();
  }

  public Verdict placement(PlacementExpectation expected) {
    return SetupJudge.placement(expected, facts);
  }

  public Verdict fence(Fence fence) {
    return FenceJudge.judge(fence, fencesHeld, fencesMissed);
  }
}
