package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.server.launch.FlagOption;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The flags that a user gave, on the command line or through their variables. */
public final class Flags {

  private final FlagTable table;
  private final List<FlagOption> options;
  private final Map<String, String> env;

  public Flags(FlagTable table, List<String> words, Map<String, String> env) {
    this.table = table;
    this.env = env;
    if (!words.isEmpty() && !FlagOption.isFlag(words.get(0))) {
      throw new TokenbandException(
          "args starts with \""
              + words.get(0)
              + "\", which is no flag. Give only flags there; name the program with binary.");
    }
    options = FlagOption.in(words);
  }

  public FlagTable table() {
    return table;
  }

  public List<FlagOption> options() {
    return List.copyOf(options);
  }

  public boolean has(String alias) {
    return value(alias).isPresent();
  }

  /** The last value under any of the flag's spellings; empty text for a switch. */
  public Optional<String> value(String alias) {
    return options.stream()
        .filter(option -> table.same(alias, option.name()))
        .reduce((earlier, later) -> later)
        .map(option -> String.join(" ", option.values()))
        .or(() -> table.find(alias).map(flag -> env.get(flag.variable())));
  }

  /** The value if it is a positive number. Zero, -1 and auto all leave it to the server. */
  public Optional<Integer> positive(String alias) {
    return value(alias).filter(text -> text.matches("0*[1-9]\\d{0,8}")).map(Integer::valueOf);
  }
}
