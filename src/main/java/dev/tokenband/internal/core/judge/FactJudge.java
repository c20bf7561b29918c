package dev.tokenband.internal.core.judge;

import dev.tokenband.internal.core.plan.FactExpectation;
import dev.tokenband.internal.core.result.FactKeys;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Verdict;

/** Holds one fact of the log against what a test expects. */
final class FactJudge {
  private FactJudge() {}

  static Verdict judge(FactExpectation expected, ServerFacts facts) {
    String subject = "setup " + expected.key();
    String found = FactKeys.valueIn(facts, expected.key());
    if (found == null) {
      return Verdict.of(
          Outcome.VOID,
          subject,
          "expected %s, but the log does not show it. %s"
              .formatted(expected.wanted(), SetupJudge.moreLog(facts)));
    }
    return expected.isMetBy(found)
        ? Verdict.of(Outcome.PASS, subject, found)
        : Verdict.of(Outcome.REGRESSION, subject, found + ", expected " + expected.wanted())
            .followedBy(SetupJudge.quotes(facts, topicOf(expected.key())));
  }

  private static String topicOf(String key) {
    return switch (key) {
      case "build" -> "build";
      case "cuda_archs", "cpu_features" -> "arch";
      case "draft_state", "draft_type" -> "draft";
      case "backend",
          "placement",
          "gpu_mib",
          "layers_offloaded",
          "layers_total",
          "engine.cpu_offload_gib" ->
          "placement";
      default -> "engine";
    };
  }
}
