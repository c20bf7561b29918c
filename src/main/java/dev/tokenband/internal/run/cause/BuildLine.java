package dev.tokenband.internal.run.cause;

import dev.tokenband.internal.support.Progress;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The builds that a bisection searches.
 *
 * @param builds from the good end to the bad one; empty where only settings are searched
 * @param fetch makes sure that the build of that name is on this machine
 */
public record BuildLine(List<Variant> builds, BiConsumer<String, Progress> fetch) {
  public static final BuildLine NONE = new BuildLine(List.of(), (build, progress) -> {});
}
