package dev.tokenband.internal.core.judge;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.plan.PlacementExpectation;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Judges placement, and words the proof for all verdicts on a set-up. No proof is VOID. */
public final class SetupJudge {
  static final String MORE_LOG =
      "Remove flags that quiet or redirect the log; recent builds print the proof at -lv 4.";

  private SetupJudge() {}

  /** What to do about a fact that the log does not show. */
  static String moreLog(ServerFacts facts) {
    if (facts.equals(ServerFacts.UNKNOWN)) {
      return "No log of llama-server, vLLM, SGLang or Ollama was read, and an attached server has none. "
          + MORE_LOG;
    }
    return facts.engine() == null
        ? MORE_LOG
        : "Keep the server's log level at INFO. The inspect command lists what its log shows.";
  }

  public static Verdict placement(PlacementExpectation expected, ServerFacts facts) {
    Placement found = facts.placement();
    Double gpuMib = facts.gpuMib();
    boolean wantsMib = expected.minGpuMib() > 0;
    String wanted =
        expected.placement()
            + (wantsMib ? " with at least " + expected.minGpuMib() + " MiB on the GPU" : "");
    Outcome outcome = Outcome.PASS;
    String detail = describePlacement(facts);
    if (found == null || (found == expected.placement() && wantsMib && gpuMib == null)) {
      outcome = Outcome.VOID;
      detail =
          "expected %s, but the log does not show %s. %s"
              .formatted(
                  wanted, found == null ? "where the weights are" : "buffer sizes", moreLog(facts));
    } else if (found != expected.placement() || (gpuMib != null && gpuMib < expected.minGpuMib())) {
      outcome = Outcome.REGRESSION;
      detail += ", expected " + wanted;
    }
    return Verdict.of(outcome, "placement", detail).followedBy(quotes(facts, "placement"));
  }

  /** Such as "HYBRID (25/25 layers offloaded, 1242.03 MiB on the GPU)". */
  public static String describePlacement(ServerFacts facts) {
    List<String> figures = new ArrayList<>();
    if (facts.placement() != Placement.CPU) {
      if (facts.layersOffloaded() != null) {
        figures.add(facts.layersOffloaded() + "/" + facts.layersTotal() + " layers offloaded");
      }
      if (facts.gpuMib() != null) {
        figures.add(Numbers.plain(facts.gpuMib()) + " MiB on the GPU");
      }
    }
    return Objects.toString(facts.placement(), "unknown")
        + (figures.isEmpty() ? "" : " (" + String.join(", ", figures) + ")");
  }

  static List<String> quotes(ServerFacts facts, String topic) {
    return facts.proof().getOrDefault(topic, List.of()).stream()
        .map(line -> "log: " + TextTable.oneLine(line))
        .toList();
  }
}
