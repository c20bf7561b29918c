package dev.tokenband.internal.measure.load;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Verification;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Verifies a window's answers without adding to its load. */
final class ResponseVerifier {
  // One late wake-up among hundreds of requests is no fault; a proxy or a busy client hits most.
  private static final double MISTIMED_SHARE = 0.2;

  private final InferenceClient client;
  private int answers;
  private int mistimed;
  private long drafted;
  private long accepted;
  private @Nullable String lastClockDoubt;
  private @Nullable String doubt;
  private @Nullable String caveat;
  private @Nullable Answer sample;

  ResponseVerifier(InferenceClient client) {
    this.client = client;
  }

  /** Returns whether the answer's times can be trusted. */
  boolean check(Answer answer) {
    Verification checked = client.checkUnderLoad(answer.ask(), answer.response());
    answers++;
    drafted += requireNonNullElse(answer.response().report().draftTokens(), 0);
    accepted += requireNonNullElse(answer.response().report().draftAccepted(), 0);
    noteDoubt(checked);
    if (sample == null || checked.caveat() != null) {
      sample = answer;
    }
    if (checked.clockDoubt() != null) {
      mistimed++;
      lastClockDoubt = checked.clockDoubt();
    }
    return checked.clockDoubt() == null;
  }

  /**
   * For an idle server: one answer gets the checks that need requests, the least sure one first.
   */
  void spotCheck() {
    if (sample != null && doubt == null) {
      Verification checked = client.verify(sample.ask(), sample.response());
      noteDoubt(checked);
      caveat = checked.caveat();
    }
  }

  private void noteDoubt(Verification checked) {
    if (doubt == null) {
      doubt =
          new Verification(checked.identityDoubt(), checked.countDoubt(), null, null)
              .withheld()
              .orElse(null);
    }
  }

  /** A doubt about a prompt or a count, which no later answer can dispel. */
  Optional<String> doubt() {
    return Optional.ofNullable(doubt);
  }

  Optional<String> clockDoubt() {
    return mistimed > MISTIMED_SHARE * answers
        ? new Verification(null, null, mistimedCount() + ", as when " + lastClockDoubt, null)
            .withheld()
        : Optional.empty();
  }

  long drafted() {
    return drafted;
  }

  long accepted() {
    return accepted;
  }

  Optional<String> caveat() {
    return Optional.ofNullable(caveat);
  }

  Optional<String> latencyCaveat() {
    return mistimed == 0 ? Optional.empty() : Optional.of(mistimedCount() + " and left out");
  }

  private String mistimedCount() {
    return mistimed + " of " + answers + " requests were mistimed";
  }
}
