package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.server.llama.Flags.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Applies a change to a set of flags, whichever release's spelling either of them uses. */
public final class FlagEditor {
  private static final String REMOVE = "!";

  private final FlagTable table;
  private final Spellings spellings;

  public FlagEditor(FlagTable table) {
    this.table = table;
    spellings = new Spellings(table);
  }

  /** Each flag of {@code change} takes the place of its aliases, and !flag removes them. */
  public List<String> apply(List<String> flags, List<String> change) {
    List<Option> options = new ArrayList<>(options(flags));
    List<String> neutral = Spellings.neutral(change);
    for (String word : neutral) {
      if (isRemoval(word)) {
        options.removeIf(option -> spellings.same(option.name(), word.substring(1)));
      }
    }
    List<Option> given = options(neutral.stream().filter(word -> !isRemoval(word)).toList());
    for (Option option : given) {
      // A flag such as -ot may be given several times, and then all of them stay.
      replace(
          options,
          given.stream().filter(other -> spellings.same(option.name(), other.name())).toList());
    }
    return words(options);
  }

  /** The flags as this build takes them. */
  public List<String> spell(List<String> flags) {
    return words(spellings.forThisBuild(options(flags)));
  }

  static boolean isRemoval(String word) {
    return word.startsWith(REMOVE + "-");
  }

  private void replace(List<Option> options, List<Option> replacements) {
    Predicate<Option> replaced =
        option -> spellings.same(option.name(), replacements.get(0).name());
    int at = (int) options.stream().takeWhile(replaced.negate()).count();
    List<Option> old = options.stream().filter(replaced).toList();
    if (!sameValues(old, replacements)) {
      options.removeIf(replaced);
      options.addAll(at, replacements);
    }
  }

  /** So that "--threads 4" after "-t 4" is seen to change nothing. A switch may be a negation. */
  private static boolean sameValues(List<Option> old, List<Option> given) {
    return given.stream().noneMatch(option -> option.values().isEmpty())
        && old.stream()
            .map(Option::values)
            .toList()
            .equals(given.stream().map(Option::values).toList());
  }

  private List<Option> options(List<String> words) {
    return new Flags(table, words, Map.of()).options();
  }

  private static List<String> words(List<Option> options) {
    return options.stream()
        .flatMap(option -> Stream.concat(Stream.of(option.name()), option.values().stream()))
        .toList();
  }
}
