package dev.tokenband.internal.server.llama;

import dev.tokenband.internal.server.launch.FlagEditor;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The flags that one binary accepts, read from its --help. Build numbers cannot be trusted.
 *
 * @param listsTrace whether the help names a trace level for -lv
 */
public record FlagTable(List<Flag> flags, boolean listsTrace) {
  // ik_llama.cpp indents a flag without a short form by nine spaces.
  private static final Pattern ENTRY =
      Pattern.compile("^ {0,9}((?:-{1,2}[A-Za-z][\\w.-]*, +)*-{1,2}[A-Za-z][\\w.-]*)( \\S)?");
  private static final Pattern VARIABLE = Pattern.compile("\\(env: (\\w+)\\)");

  /**
   * One line of the help. A switch and its negation may share a line, and then share the aliases.
   *
   * @param variable the environment variable that sets it too, or empty
   */
  public record Flag(List<String> aliases, boolean takesValue, String variable) {
    public Flag {
      aliases = List.copyOf(aliases);
    }
  }

  public FlagTable {
    flags = List.copyOf(flags);
  }

  public FlagTable(String help) {
    this(flagsIn(help), help.contains("4: trace"));
  }

  private static List<Flag> flagsIn(String help) {
    List<Flag> flags = new ArrayList<>();
    for (String paragraph : Pattern.compile("\\R(?= {0,9}-)").split(help, -1)) {
      Matcher entry = ENTRY.matcher(paragraph);
      if (entry.find() && !paragraph.contains("has been removed")) {
        Matcher variable = VARIABLE.matcher(paragraph);
        flags.add(
            new Flag(
                List.of(entry.group(1).split(", +", -1)),
                entry.group(2) != null,
                variable.find() ? variable.group(1) : ""));
      }
    }
    return flags;
  }

  public FlagEditor editor() {
    return new FlagEditor(new Spellings(this));
  }

  public boolean has(String alias) {
    return find(alias).isPresent();
  }

  public Optional<Flag> find(String alias) {
    // The server reads --n_gpu_layers as --n-gpu-layers.
    String name = alias.startsWith("--") ? alias.replace('_', '-') : alias;
    return flags.stream().filter(flag -> flag.aliases().contains(name)).findFirst();
  }

  /** Whether it is ik_llama.cpp, which has no Unix socket and streams no token ids. */
  boolean isIkFork() {
    return has("--run-time-repack");
  }

  /** Whether two spellings name the same flag. */
  public boolean same(String alias, String other) {
    return alias.equals(other) || (has(alias) && find(alias).equals(find(other)));
  }

  /**
   * Whether -lv 4 is the trace level, which shows the proof lines. On older builds it is debug,
   * which floods the log. The first builds with a trace level still call it debug in their help,
   * but they are also the first whose log prefix can be switched off.
   */
  boolean hasTraceLevel() {
    return has("-lv") && (listsTrace || has("--no-log-prefix"));
  }
}
