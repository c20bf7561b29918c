package dev.tokenband.internal.server.client;

import dev.tokenband.internal.core.result.Doubt;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The result of verifying one response: each doubt says why that check failed, or is null.
 *
 * @param caveat a weakness that does not stop the run from being judged
 */
public record Verification(
    @Nullable String identityDoubt,
    @Nullable String countDoubt,
    @Nullable String clockDoubt,
    @Nullable String caveat) {

  /** The gravest doubt; empty for a verified response. */
  public Optional<Doubt> doubt() {
    if (identityDoubt != null) {
      return Optional.of(new Doubt(Doubt.Reason.IDENTITY, identityDoubt));
    }
    if (countDoubt != null) {
      return Optional.of(new Doubt(Doubt.Reason.COUNT, countDoubt));
    }
    return Optional.ofNullable(clockDoubt).map(why -> new Doubt(Doubt.Reason.CLOCK, why));
  }

  public Optional<String> withheld() {
    return doubt().map(Doubt::text);
  }

  public Verification withClockDoubt(@Nullable String why) {
    return new Verification(identityDoubt, countDoubt, why, caveat);
  }
}
