package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.measure.metric.RequestRecord;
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
  private boolean outputsDiffered;
  private @Nullable Integer firstDifferentToken;

  void warn(String warning) {
    warnings.add(warning);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** From 1; null while the sides have agreed. */
  @Nullable Integer firstDifferentToken() {
    return firstDifferentToken;
  }

  /** Compares two greedy answers, if they are to the same prompt. */
  void compareOutputs(SamplePair pair, ComparedServer tokenizer) {
    RequestRecord one = requireNonNull(pair.candidate().checked()).record();
    RequestRecord other = requireNonNull(pair.reference().checked()).record();
    String text = one.response().text();
    int differsAt = Arrays.mismatch(text.toCharArray(), other.response().text().toCharArray());
    if (outputsDiffered
        || differsAt < 0
        || one.request().serverSampling()
        || !one.request().equals(other.request())) {
      return;
    }
    outputsDiffered = true;
    // The word that holds the difference may be one token, of which only a part agrees.
    String agreed = text.substring(0, Math.max(0, text.lastIndexOf(' ', differsAt)));
    Response common = new Response(0, 0, 0, 0, 0, 0, agreed, List.of(), one.response().report());
    Optional<Integer> tokens =
        agreed.isEmpty()
            ? Optional.of(0)
            : tokenizer
                .awake(() -> tokenizer.handle().publicClient().recount(common))
                .map(Recount::tokens);
    tokens.ifPresentOrElse(
        count -> firstDifferentToken = count + 1,
        () ->
            warn(
                "Greedy output differs between the two sides at character "
                    + (differsAt + 1)
                    + "."));
  }
}
