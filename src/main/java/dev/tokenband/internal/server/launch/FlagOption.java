package dev.tokenband.internal.server.launch;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** One flag with the words that follow it. */
public record FlagOption(String name, List<String> values) {
  private static final Pattern FLAG = Pattern.compile("--?[A-Za-z].*", Pattern.DOTALL);

  public static boolean isFlag(String word) {
    return FLAG.matcher(word).matches();
  }

  /** Words before the first flag, such as vLLM's model, make an option of their own. */
  public static List<FlagOption> in(List<String> words) {
    List<FlagOption> options = new ArrayList<>();
    for (String word : words) {
      if (isFlag(word) || options.isEmpty()) {
        options.add(new FlagOption(word, new ArrayList<>()));
      } else {
        options.get(options.size() - 1).values().add(word);
      }
    }
    return options;
  }
}
