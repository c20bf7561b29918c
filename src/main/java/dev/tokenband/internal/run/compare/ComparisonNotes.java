package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Recount;
import dev.tokenband.internal.server.client.Response;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a comparison notices besides speed. */
final class ComparisonNotes {
  private final Set<String> warnings = new LinkedHashSet<>();
  private @Nullable Integer firstDifferentToken;

  void warn(String warning) {
    warnings.add(warning);
  }

  void noticeStartsSetAside(ComparisonResult.Measured cell) {
    int setAside = cell.logRatios().size() - cell.standing().perStart().size();
    if (setAside > 0) {
      warn(
          "The machine was too busy during "
              + setAside
              + " of "
              + cell.logRatios().size()
              + " starts, so they do not count for "
              + cell.standing().cell().describe()
              + ".");
    }
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** From 1; null while the sides have agreed. */
  @Nullable Integer firstDifferentToken() {
    return firstDifferentToken;
  }

  /** Compares two greedy answers, if they are to the same prompt. */
  void compareOutputs(Burst one, Burst other, InferenceClient tokenizer) {
    Response a = one.response();
    Response b = other.response();
    if (firstDifferentToken != null
        || !one.ask().prompt().sha256().equals(other.ask().prompt().sha256())
        || a.text().equals(b.text())) {
      return;
    }
    if (!a.ids().isEmpty() && !b.ids().isEmpty()) {
      int agreed = Arrays.mismatch(a.ids().toArray(), b.ids().toArray());
      firstDifferentToken = agreed < 0 ? null : agreed + 1;
      return;
    }
    String agreed =
        a.text().substring(0, Arrays.mismatch(a.text().toCharArray(), b.text().toCharArray()));
    Response common = new Response(0, 0, 0, 0, 0, 0, agreed.stripTrailing(), List.of(), a.report());
    Optional<Integer> tokens =
        agreed.isBlank() ? Optional.of(0) : tokenizer.recount(common).map(Recount::tokens);
    tokens.ifPresentOrElse(
        count -> firstDifferentToken = count + 1,
        () ->
            warn(
                "Greedy output differs between the two sides at character "
                    + (agreed.length() + 1)
                    + "."));
  }
}
