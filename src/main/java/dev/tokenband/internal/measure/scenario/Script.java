package dev.tokenband.internal.measure.scenario;

import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The requests that one user sends, each after the answer to the one before. */
@FunctionalInterface
public interface Script {
  /** The next request, or empty at the end. {@code previous} is null before the first. */
  Optional<Request> next(@Nullable Response previous);

  /** How long after the scenario's first script this one arrived, where a file records that. */
  default Optional<Duration> arrival() {
    return Optional.empty();
  }

  static Script of(Request only) {
    return previous -> previous == null ? Optional.of(only) : Optional.empty();
  }
}
