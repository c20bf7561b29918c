package dev.tokenband.internal.results.report;

import dev.tokenband.internal.core.result.Setup;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The flags that Tokenband put on a server's command line and that change how it behaves. */
final class AddedFlags {
  private static final Set<String> CHANGE_BEHAVIOUR =
      Set.of("--ctx-size", "--parallel", "--fit", "--cache-ram");

  private AddedFlags() {}

  /** Each with its value; empty where there are none. */
  static Optional<String> of(Setup setup) {
    // The user's flags end the command.
    List<String> ours =
        setup.command().subList(0, Math.max(0, setup.command().size() - setup.flags().size()));
    return IntStream.range(1, ours.size() - 1)
        .filter(i -> setup.build() != null && CHANGE_BEHAVIOUR.contains(ours.get(i)))
        .mapToObj(i -> ours.get(i) + " " + ours.get(i + 1))
        .reduce((some, next) -> some + " " + next);
  }
}
