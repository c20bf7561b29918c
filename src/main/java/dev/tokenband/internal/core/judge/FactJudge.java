package dev.tokenband.internal.core.judge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tokenband.internal.core.plan.FactExpectation;
import dev.tokenband.internal.core.result.FactKeys;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Verdict;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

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
    return meets(found, expected)
        ? Verdict.of(Outcome.PASS, subject, found)
        : Verdict.of(Outcome.REGRESSION, subject, found + ", expected " + expected.wanted())
            .followedBy(SetupJudge.quotes(facts, topicOf(expected.key())));
  }

  private static boolean meets(String found, FactExpectation expected) {
    Class<?> type = requireNonNull(FactKeys.typeOf(expected.key()));
    int order =
        Number.class.isAssignableFrom(type)
            ? Double.compare(Double.parseDouble(found), Double.parseDouble(expected.value()))
            : items(found).equals(items(expected.value())) ? 0 : 1;
    return switch (expected.relation()) {
      case "!=" -> order != 0;
      case ">=" -> order >= 0;
      case "<=" -> order <= 0;
      default -> order == 0;
    };
  }

  private static Set<String> items(String list) {
    return Stream.of(list.toLowerCase(Locale.ROOT).split(",", -1))
        .map(String::strip)
        .collect(toSet());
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
