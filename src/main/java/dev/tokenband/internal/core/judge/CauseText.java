package dev.tokenband.internal.core.judge;

import static java.util.stream.Collectors.joining;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.CauseRecord;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Words what a search for a cause found. */
public final class CauseText {
  private static final int MOST_UNTESTED_NAMED = 6;

  private final CauseRecord found;

  public CauseText(CauseRecord found) {
    this.found = found;
  }

  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (CauseRecord.Culprit culprit : found.culprits()) {
      if (!found.builds().isEmpty()) {
        lines.add(
            "First bad build: %s. The last good one is %s."
                .formatted(culprit.firstBad(), culprit.lastGood()));
        lines.add("  " + step(culprit));
        untested(culprit).ifPresent(line -> lines.add("  " + line));
        culprit.differences().forEach(difference -> lines.add("  " + difference));
      }
      causes(culprit).forEach(cause -> lines.add("Cause: " + cause));
      lines.add(ending(culprit.explanation()));
    }
    if (found.doubt() != null) {
      lines.add(found.doubt());
    }
    return lines.stream().map(TextTable::oneLine).toList();
  }

  private String step(CauseRecord.Culprit culprit) {
    Metric metric = found.metric();
    CauseRecord.Measured slowdown = culprit.slowdown();
    return metric == null
        ? "On fresh starts of both, only the later one fails on %s.".formatted(found.subject())
        : "On fresh starts, %s is %s (99%% interval %s to %s). That is %s of the loss."
            .formatted(
                found.subject(),
                ChangeText.of(metric, slowdown.value(), 1),
                ChangeText.of(metric, slowdown.low(), 1),
                ChangeText.of(metric, slowdown.high(), 1),
                Numbers.percent(culprit.share(), 0));
  }

  private static Optional<String> untested(CauseRecord.Culprit culprit) {
    List<String> names = culprit.untested();
    String named =
        names.size() <= MOST_UNTESTED_NAMED
            ? String.join(", ", names)
            : names.get(0) + " to " + names.get(names.size() - 1);
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "The change may also lie in %s, which could not be measured.".formatted(named));
  }

  /** One for each setting. */
  public static List<String> causes(CauseRecord.Culprit culprit) {
    return culprit.explanation().causes().stream()
        .flatMap(
            group ->
                group.stream()
                    .map(
                        setting ->
                            group.size() == 1
                                ? setting
                                : "%s (only together with %s)"
                                    .formatted(
                                        setting,
                                        group.stream()
                                            .filter(other -> !other.equals(setting))
                                            .collect(joining("; ")))))
        .toList();
  }

  private String ending(CauseRecord.Explanation explanation) {
    String remedy = explanation.remedy();
    CauseRecord.Measured recovered = explanation.recovered();
    if (remedy == null) {
      if (!explanation.complete()) {
        return "No setting was found, but some did not start or scattered too much to be ruled out.";
      }
      return "No setting explains it: "
          + (explanation.tried() == 0
              ? "no flag, variable or logged default differs."
              : "the loss stays with the "
                  + Numbers.count(explanation.tried(), "changed setting")
                  + " set back.");
    }
    String opening =
        "W"
            + remedy.substring(1)
            + (found.builds().isEmpty()
                ? ""
                : " on " + found.builds().get(found.builds().size() - 1).name());
    if (recovered == null) {
      return opening + ", the server gives no figure, so that is no remedy.";
    }
    if (found.metric() == null) {
      return opening
          + (recovered.low() > 0
              ? ", the fault is gone."
              : ", the fault stays, so it has another cause too.");
    }
    return "%s, %s of the loss comes back (99%% interval %s to %s)."
        .formatted(
            opening,
            Numbers.percent(recovered.value(), 0),
            Numbers.percent(recovered.low(), 0),
            Numbers.percent(recovered.high(), 0));
  }
}
