package dev.tokenband.internal.server.launch;

import java.util.List;

/** How one server spells its flags. The defaults are the habits of most programs. */
public interface FlagSpelling {
  FlagSpelling USUAL = new FlagSpelling() {};

  /** Whether two flags set the same thing, as --max_len=8 and --max-len, or --x and --no-x. */
  default boolean same(String name, String other) {
    return stem(name).equals(stem(other));
  }

  private static String stem(String flag) {
    return flag.split("=", 2)[0].replace('_', '-').replaceFirst("^--no-", "--");
  }

  /** The words in a spelling that has one flag for each choice. */
  default List<String> neutral(List<String> words) {
    return words;
  }

  default List<FlagOption> forThisBuild(List<FlagOption> options) {
    return options;
  }
}
