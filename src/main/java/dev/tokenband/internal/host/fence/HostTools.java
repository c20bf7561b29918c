package dev.tokenband.internal.host.fence;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.exec.launcher.CommandLauncherFactory;
import org.jspecify.annotations.Nullable;

/** The programs and cgroup trees that fences are built from. */
final class HostTools {
  static final String SHELL = "/bin/sh";
  static final HostTools CURRENT =
      new HostTools(
          requireNonNullElse(System.getenv("PATH"), ""),
          !Programs.onWindows() && new File(SHELL).canExecute(),
          CgroupTree::mounted);

  private final String searchPath;
  private final boolean hasShell;
  private final Supplier<List<CgroupTree>> cgroupTrees;
  private @Nullable Netns netns;

  HostTools(String searchPath, boolean hasShell, Supplier<List<CgroupTree>> cgroupTrees) {
    this.hasShell = hasShell;
    this.searchPath = searchPath;
    this.cgroupTrees = cgroupTrees;
  }

  boolean hasShell() {
    return hasShell;
  }

  List<CgroupTree> cgroupTrees() {
    return cgroupTrees.get();
  }

  synchronized Netns netns() {
    if (netns == null) {
      netns = Netns.probe(Programs.find("unshare", searchPath));
    }
    return netns;
  }

  /** The words that give a command its own session and process group, or none. */
  List<String> newSession() {
    return Programs.find("setsid", searchPath).map(Path::toString).stream().toList();
  }

  /**
   * Uses only Commons Exec's launcher, because its executor would close pipes that must stay open.
   */
  static Process spawn(List<String> command, Map<String, String> environment) {
    try {
      return CommandLauncherFactory.createVMLauncher()
          .exec(Programs.commandLine(command), environment);
    } catch (IOException e) {
      throw TokenbandException.cannot("start " + command.get(0), e);
    }
  }

  /** The command with its program's full path, so that a missing one is named before a start. */
  List<String> resolve(List<String> command, Map<String, String> environment) {
    String name = command.get(0);
    if (Programs.onWindows()) {
      return command;
    }
    Optional<Path> program =
        name.contains("/")
            ? Optional.of(UserPaths.of("The program", name))
            : Programs.find(name, environment.getOrDefault("PATH", ""))
                .or(() -> Programs.find(name, searchPath));
    if (program.isEmpty()) {
      throw new TokenbandException(
          "Cannot run " + name + ": it is not on the PATH. Install it, or give its full path.");
    } else if (!Files.isRegularFile(program.get())) {
      throw new TokenbandException("Cannot run " + name + ": no such file. Check the path.");
    } else if (!Files.isExecutable(program.get())) {
      throw new TokenbandException(
          "Cannot run " + name + ": it is not executable. Allow it with chmod +x.");
    }
    return Stream.concat(Stream.of(program.get().toString()), command.stream().skip(1)).toList();
  }
}
