package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The console's rows on the server that was measured. */
final class ServerRows {
  private ServerRows() {}

  static List<List<String>> brief(TestReceipt receipt) {
    Setup setup = receipt.setup();
    if (setup == null) {
      return List.of();
    }
    String server =
        setup.image() != null
            ? setup.image().name()
            : setup.build() == null
                ? String.valueOf(setup.url())
                : setup.build().release() != null
                    ? "release " + setup.build().release()
                    : setup.build().binary();
    return List.of(
        List.of(
            "server",
            server
                + ", model "
                + setup.model().name()
                + (receipt.placement() == null ? "" : ", placement " + receipt.placement())));
  }

  static List<List<String>> all(TestReceipt receipt) {
    List<List<String>> rows = new ArrayList<>();
    Setup setup = receipt.setup();
    if (setup != null) {
      if (setup.image() != null) {
        rows.add(List.of("image", setup.image().describe()));
      } else if (setup.build() != null) {
        rows.add(List.of("server", setup.build().binary() + " (" + setup.build().origin() + ")"));
      }
      AddedFlags.of(setup).ifPresent(flags -> rows.add(List.of("added flags", flags)));
      rows.add(List.of("model", setup.model().name()));
      rows.add(List.of("build arch", buildArch(setup.facts())));
      rows.add(List.of("draft head", draftHead(setup)));
      rows.add(List.of("placement", requireNonNullElse(receipt.placement(), "unknown")));
      rows.add(
          List.of(
              "fences",
              receipt.fencesHeld().isEmpty() ? "none" : String.join(", ", receipt.fencesHeld())));
    }
    if (!receipt.runs().isEmpty()) {
      rows.add(List.of("identity", receipt.identity()));
    }
    return rows;
  }

  private static String draftHead(Setup setup) {
    ServerFacts facts = setup.facts();
    Boolean speculates = setup.speculates();
    if (facts.draftState().equals("unknown") && speculates != null) {
      return (speculates ? "loaded" : "none") + " (by /slots)";
    }
    return facts.draftState() + (facts.draftType() == null ? "" : " (" + facts.draftType() + ")");
  }

  private static String buildArch(ServerFacts facts) {
    List<Integer> archs = requireNonNullElse(facts.cudaArchs(), List.of());
    List<String> features = requireNonNullElse(facts.cpuFeatures(), List.of());
    String cuda =
        archs.isEmpty() ? "" : "CUDA " + archs.stream().map(String::valueOf).collect(joining(","));
    String cpu = features.isEmpty() ? "" : "CPU " + String.join(" ", features);
    String known = Stream.of(cuda, cpu).filter(part -> !part.isEmpty()).collect(joining("; "));
    return known.isEmpty() ? "unknown" : known;
  }
}
