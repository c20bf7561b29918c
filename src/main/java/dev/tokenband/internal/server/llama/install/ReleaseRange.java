package dev.tokenband.internal.server.llama.install;

import dev.tokenband.internal.core.plan.Require;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The releases from one build number to another. */
public final class ReleaseRange {
  private ReleaseRange() {}

  /**
   * Both ends as they are written, and what their source offers in between. Offline, that is what
   * is installed.
   */
  public static List<String> list(String good, String bad, int most, Path cache, boolean offline) {
    Release first = Release.parse(good);
    Release last = Release.parse(bad);
    int from = Integer.parseInt(first.id());
    int to = Integer.parseInt(last.id());
    Require.that(
        from != to,
        "--good and --bad are the same release, so there is nothing to search. To compare its flags, use check --explain.");
    Require.that(
        from < to,
        "--good %s is newer than --bad %s. Swap them; or, to find the build that mended something, list the releases backwards with --builds."
            .formatted(good, bad));
    Require.that(
        first.numbered(to).equals(last),
        "--good %s and --bad %s have different back ends or sources. End both in the same way, as in 7880:cuda."
            .formatted(good, bad));
    Require.that(
        to - from < most,
        "--bad %s lies more than %s builds after --good. Check both numbers.".formatted(bad, most));
    IntPredicate offered =
        offline
            ? number -> new InstallFolder(cache, first.numbered(number)).installed().isPresent()
            : Binaries.sourceFor(first, System.getenv()).mayOffer(first.backend());
    return Stream.of(
            Stream.of(good),
            IntStream.range(from + 1, to)
                .filter(offered)
                .mapToObj(number -> first.numbered(number).toString()),
            Stream.of(bad))
        .flatMap(names -> names)
        .toList();
  }
}
