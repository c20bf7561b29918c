package dev.tokenband.internal.server.launch;

import dev.tokenband.internal.core.plan.Require;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Applies a change to a set of flags, whichever release's spelling either of them uses. */
public final class FlagEditor {
  private static final String REMOVE = "!";

  private final FlagSpelling spellings;

  public FlagEditor(FlagSpelling spellings) {
    this.spellings = spellings;
  }

  /** Each flag of {@code change} takes the place of its aliases, and !flag removes them. */
  public List<String> apply(List<String> flags, List<String> change) {
    List<FlagOption> options = FlagOption.in(flags);
    List<String> neutral = spellings.neutral(change);
    for (String word : neutral) {
      if (isRemoval(word)) {
        options.removeIf(option -> spellings.same(option.name(), word.substring(1)));
      }
    }
    List<FlagOption> given =
        FlagOption.in(neutral.stream().filter(word -> !isRemoval(word)).toList());
    Require.that(
        given.isEmpty() || FlagOption.isFlag(given.get(0).name()),
        "A @Stage entry starts with a word that is no flag. Give flags, as in \"-t 4\" or \"!--mlock\".");
    for (FlagOption option : given) {
      // A flag such as -ot may be given several times, and then all of them stay.
      replace(
          options,
          given.stream().filter(other -> spellings.same(option.name(), other.name())).toList());
    }
    return words(options);
  }

  /** The flags as this build takes them. */
  public List<String> spell(List<String> flags) {
    return words(spellings.forThisBuild(FlagOption.in(flags)));
  }

  /** Whether two flags set the same thing. */
  public boolean same(String flag, String other) {
    return spellings.same(flag, other);
  }

  public static boolean isRemoval(String word) {
    return word.startsWith(REMOVE + "-");
  }

  private void replace(List<FlagOption> options, List<FlagOption> replacements) {
    Predicate<FlagOption> replaced =
        option -> spellings.same(option.name(), replacements.get(0).name());
    int at = (int) options.stream().takeWhile(replaced.negate()).count();
    List<FlagOption> old = options.stream().filter(replaced).toList();
    if (!sameValues(old, replacements)) {
      options.removeIf(replaced);
      options.addAll(at, replacements);
    }
  }

  /** So that "--threads 4" after "-t 4" is seen to change nothing. A switch may be a negation. */
  private static boolean sameValues(List<FlagOption> old, List<FlagOption> given) {
    return given.stream().noneMatch(option -> option.values().isEmpty())
        && old.stream()
            .map(FlagOption::values)
            .toList()
            .equals(given.stream().map(FlagOption::values).toList());
  }

  private static List<String> words(List<FlagOption> options) {
    return options.stream()
        .flatMap(option -> Stream.concat(Stream.of(option.name()), option.values().stream()))
        .toList();
  }
}
