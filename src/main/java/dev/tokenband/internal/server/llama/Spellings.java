package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.server.launch.FlagEditor;
import dev.tokenband.internal.server.launch.FlagOption;
import dev.tokenband.internal.server.launch.FlagSpelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The flags that releases spell differently. The neutral spelling has one switch for each choice,
 * so that a stage can change mmap and leave mlock alone.
 */
final class Spellings implements FlagSpelling {
  private static final List<String> MMAP = List.of("--mmap", "--no-mmap");
  private static final List<String> DIRECT_IO = List.of("-dio", "--direct-io");
  private static final List<String> ANY_DIRECT_IO =
      List.of("-dio", "--direct-io", "-ndio", "--no-direct-io");
  private static final List<String> LOAD_MODE = List.of("-lm", "--load-mode");
  private static final List<String> CPU_MOE = List.of("-cmoe", "--cpu-moe");
  private static final List<String> N_CPU_MOE = List.of("-ncmoe", "--n-cpu-moe");
  private static final String MLOCK = "--mlock";
  private static final String EXPERTS_TO_CPU = "\\.ffn_(up|down|gate)_exps=CPU";

  private static final Map<String, List<String>> SWITCHES_OF_MODE =
      Map.of(
          "auto", List.of(),
          "none", List.of("--no-mmap"),
          "mmap", List.of("--mmap"),
          "mlock", List.of("--no-mmap", MLOCK),
          "mmap+mlock", List.of("--mmap", MLOCK),
          "dio", List.of("--direct-io"));

  private final FlagTable table;

  Spellings(FlagTable table) {
    this.table = table;
  }

  @Override
  public List<String> neutral(List<String> words) {
    return switches(words);
  }

  /** Turns --load-mode into switches. A mode that is not known here is left for the server. */
  static List<String> switches(List<String> words) {
    List<String> neutral = new ArrayList<>();
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (!LOAD_MODE.contains(FlagEditor.isRemoval(word) ? word.substring(1) : word)) {
        neutral.add(word);
        continue;
      }
      neutral.addAll(List.of("!--mmap", "!" + MLOCK, "!--direct-io", "!--load-mode"));
      List<String> switches = i + 1 < words.size() ? SWITCHES_OF_MODE.get(words.get(i + 1)) : null;
      if (switches == null) {
        neutral.add(word);
      } else {
        neutral.addAll(switches);
        i++;
      }
    }
    return neutral;
  }

  /** Whether two names set the same thing, also where this build knows only one or neither. */
  @Override
  public boolean same(String name, String other) {
    return table.same(name, other)
        || Stream.of(MMAP, ANY_DIRECT_IO, LOAD_MODE, CPU_MOE, N_CPU_MOE)
            .anyMatch(aliases -> aliases.contains(name) && aliases.contains(other));
  }

  @Override
  public List<FlagOption> forThisBuild(List<FlagOption> options) {
    return (table.has("--load-mode") ? withLoadMode(options) : options)
        .stream().flatMap(option -> respell(option).stream()).toList();
  }

  /** Empty for a flag that only asks for what this build does anyway. */
  private Optional<FlagOption> respell(FlagOption option) {
    String name = option.name();
    String value = String.join(" ", option.values());
    if (table.same(name, "-fa")) {
      return flashAttention(option, value);
    }
    if (table.has(name)) {
      return Optional.of(option);
    }
    if (name.equals("--mmap") && table.has("--no-mmap")) {
      return Optional.empty();
    }
    if (CPU_MOE.contains(name) && table.has("-ot")) {
      return Optional.of(new FlagOption("-ot", List.of(EXPERTS_TO_CPU)));
    }
    if (N_CPU_MOE.contains(name) && table.has("-ot") && value.matches("\\d{1,3}")) {
      return IntStream.range(0, Integer.parseInt(value))
          .mapToObj(Integer::toString)
          .reduce((some, next) -> some + "|" + next)
          .map(layers -> new FlagOption("-ot", List.of("blk\\.(" + layers + ")" + EXPERTS_TO_CPU)));
    }
    return Optional.of(option);
  }

  private Optional<FlagOption> flashAttention(FlagOption option, String value) {
    if (table.find("-fa").map(FlagTable.Flag::takesValue).orElse(true)) {
      return Optional.of(value.isEmpty() ? new FlagOption(option.name(), List.of("on")) : option);
    }
    return switch (value) {
      case "on", "1", "true" -> Optional.of(new FlagOption(option.name(), List.of()));
      case "off", "0", "false", "auto" -> Optional.empty();
      default -> Optional.of(option);
    };
  }

  private static List<FlagOption> withLoadMode(List<FlagOption> options) {
    List<String> names = options.stream().map(FlagOption::name).toList();
    List<FlagOption> others = new ArrayList<>(options);
    others.removeIf(
        option ->
            MMAP.contains(option.name())
                || ANY_DIRECT_IO.contains(option.name())
                || option.name().equals(MLOCK));
    modeOf(names).ifPresent(mode -> others.add(new FlagOption("--load-mode", List.of(mode))));
    return others;
  }

  private static Optional<String> modeOf(List<String> names) {
    boolean mapped = !names.contains("--no-mmap");
    if (!Collections.disjoint(names, DIRECT_IO)) {
      return Optional.of("dio");
    }
    if (names.contains(MLOCK)) {
      return Optional.of(mapped ? "mmap+mlock" : "mlock");
    }
    return Collections.disjoint(names, MMAP)
        ? Optional.empty()
        : Optional.of(mapped ? "mmap" : "none");
  }
}
