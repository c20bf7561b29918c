package dev.tokenband.internal.server.client;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The result of verifying one answer: each doubt says why that check failed, or is null.
 *
 * @param caveat a weakness that does not stop the run from being judged
 */
public record Verification(
    @Nullable String identityDoubt,
    @Nullable String countDoubt,
    @Nullable String clockDoubt,
    @Nullable String caveat) {

  /** Such as "withheld (COUNT-UNVERIFIED): why"; empty for a verified answer. */
  public Optional<String> withheld() {
    if (identityDoubt != null) {
      return Optional.of("withheld (IDENTITY-UNVERIFIED): " + identityDoubt);
    }
    if (countDoubt != null) {
      return Optional.of("withheld (COUNT-UNVERIFIED): " + countDoubt);
    }
    return Optional.ofNullable(clockDoubt).map(doubt -> "withheld (CLOCK-UNVERIFIED): " + doubt);
  }
}
