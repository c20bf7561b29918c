package dev.tokenband.internal.results.read;

import dev.tokenband.internal.core.judge.SetupDifferences;
import dev.tokenband.internal.core.result.ResultFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What differed between the set-ups behind two result files. */
final class FileDifferences {
  /** Two figures are not comparable if one of these settings differs. */
  private static final List<String> WHAT_WAS_MEASURED =
      List.of(
          "model",
          "recipe",
          "machine",
          "cpu_info",
          "gpu_info",
          RowLabels.TEST,
          "request_rate",
          ServingRun.OUTPUT_LENGTH,
          "prefix_caching_enabled",
          ReceiptReader.OUTPUT_TOKENS,
          ReceiptReader.SCENARIO,
          ReceiptReader.MODE);

  private FileDifferences() {}

  static List<String> between(ResultFile a, ResultFile b) {
    if (a.receipt() != null && b.receipt() != null) {
      return SetupDifferences.between(
          SetupDifferences.Side.of(a.receipt()), SetupDifferences.Side.of(b.receipt()));
    }
    List<String> differences = new ArrayList<>();
    a.settings().keySet().forEach(key -> change(key, a, b).ifPresent(differences::add));
    // llama-bench's tables leave out a column that is at its default.
    if (a.kind().equals(b.kind())) {
      statedOnlyBy("A", a, b).ifPresent(differences::add);
      statedOnlyBy("B", b, a).ifPresent(differences::add);
    }
    return differences;
  }

  private static Optional<String> statedOnlyBy(String name, ResultFile file, ResultFile other) {
    List<Map.Entry<String, String>> own =
        file.settings().entrySet().stream()
            .filter(setting -> !other.settings().containsKey(setting.getKey()))
            .toList();
    return own.isEmpty()
        ? Optional.empty()
        : Optional.of("only " + name + " states " + ResultPhrases.list(own));
  }

  static List<String> unlike(ResultFile a, ResultFile b) {
    List<String> warnings = new ArrayList<>();
    if (!a.kind().equals(b.kind())) {
      warnings.add(
          "Unlike measurements: A (%s) holds %s; B (%s) holds %s."
              .formatted(a.kind(), FileKind.of(a).method, b.kind(), FileKind.of(b).method));
    }
    for (String key : WHAT_WAS_MEASURED) {
      change(key, a, b).ifPresent(change -> warnings.add("Unlike measurements: " + change + "."));
    }
    return warnings;
  }

  /** A setting that only one file states is not counted as a difference. */
  private static Optional<String> change(String key, ResultFile a, ResultFile b) {
    String before = a.settings().get(key);
    String after = b.settings().get(key);
    return before == null || after == null || before.equals(after)
        ? Optional.empty()
        : Optional.of(key + ": " + before + " -> " + after);
  }
}
