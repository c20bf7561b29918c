package dev.tokenband.internal.core.plan;

import dev.tokenband.Fence;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The fences that must hold, and the cgroup's limits.
 *
 * @param cpus a CPU list such as 0-3,8, or empty
 * @param memoryBytes 0 for no limit
 */
public record FencePlan(Set<Fence> required, String cpus, long memoryBytes) {
  public static final FencePlan NONE = new FencePlan(Set.of(), "", 0);

  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,15}(?:\\.\\d+)?) ?(?:([KMGT])(?:i?B)?|B)?");

  /** Reads the limits as users write them. Either of them makes the cgroup a required fence. */
  public static FencePlan of(List<Fence> fences, String cpus, String memory) {
    Require.that(
        cpus.isEmpty() || cpus.matches("\\d{1,5}(-\\d{1,5})?(,\\d{1,5}(-\\d{1,5})?)*"),
        "@Fenced cpus is \"" + cpus + "\". Give a list of CPU numbers, such as \"0-3,8\".");
    Set<Fence> required = EnumSet.noneOf(Fence.class);
    required.addAll(fences);
    if (!cpus.isEmpty() || !memory.isEmpty()) {
      required.add(Fence.CGROUP);
    }
    return new FencePlan(required, cpus, memory.isEmpty() ? 0 : bytes(memory));
  }

  public boolean mustBeQuiet() {
    return required.contains(Fence.QUIET);
  }

  private static long bytes(String memory) {
    Matcher size = SIZE.matcher(memory);
    String advice =
        "@Fenced memory is \""
            + memory
            + "\". Give a size of at least 1M, such as \"512M\" or \"24G\".";
    Require.that(size.matches(), advice);
    int power =
        size.group(2) == null ? 0 : "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1;
    long bytes = (long) (Double.parseDouble(size.group(1)) * Math.pow(1024, power));
    Require.that(bytes >= 1 << 20, advice);
    return bytes;
  }
}
