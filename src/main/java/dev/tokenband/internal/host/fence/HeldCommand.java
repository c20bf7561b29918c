package dev.tokenband.internal.host.fence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.TokenbandException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A command held just before its first instruction, until its cgroup and lifeline know its pid. If
 * the JVM dies meanwhile, it never runs.
 */
final class HeldCommand {
  private static final String HOLD = "exec 2>&1; echo; read -r go && exec \"$@\" </dev/null";

  private static final String CARRIED = "TOKENBAND_CARRIED_";

  private final Process process;
  private final boolean held;

  private HeldCommand(Process process, boolean held) {
    this.process = process;
    this.held = held;
  }

  /** Without a shell the command starts at once. */
  static HeldCommand before(
      List<String> command, Map<String, String> environment, HostTools host, Netns netns) {
    if (!host.hasShell()) {
      Process process = HostTools.spawn(command, environment);
      if (Programs.onWindows()) {
        WindowsJob.adopt(process.pid());
      }
      return new HeldCommand(process, false);
    }
    List<String> words = new ArrayList<>(host.newSession());
    words.addAll(netns.wrapper());
    // macOS keeps DYLD_ variables from its own shell, so they pass it under other names.
    Map<String, String> carried = new HashMap<>(environment);
    StringBuilder script = new StringBuilder();
    environment.forEach(
        (name, value) -> {
          if (name.matches("DYLD_\\w+")) {
            carried.put(CARRIED + name, value);
            script.append("export %1$s=\"$%2$s%1$s\"; unset %2$s%1$s; ".formatted(name, CARRIED));
          }
        });
    words.addAll(List.of(HostTools.SHELL, "-c", script + HOLD, "tokenband"));
    words.addAll(command);
    Process process = HostTools.spawn(words, carried);
    try {
      if (process.getInputStream().read() == '\n') {
        return new HeldCommand(process, true);
      }
    } catch (IOException e) {
      process.destroyForcibly();
      throw TokenbandException.cannot("start " + command.get(0), e);
    }
    throw new TokenbandException(
        "Cannot raise the fences around the server ("
            + complaint(process)
            + "). Run tokenband doctor to see what this host offers.");
  }

  /** What a program that has failed wrote to standard error. */
  static String complaint(Process failed) {
    try (InputStream in = failed.getErrorStream()) {
      return new String(in.readNBytes(500), UTF_8).strip().replace('\n', ' ');
    } catch (IOException e) {
      return String.valueOf(e.getMessage());
    }
  }

  Process process() {
    return process;
  }

  /** All that the command and its children will print. To be called before {@link #open}. */
  List<InputStream> outputs() {
    if (held) {
      try {
        // Java closes its own end when the command exits, which would break a daemon's output.
        InputStream lasting = new FileInputStream(KernelFiles.proc(process.pid(), "fd/1").toFile());
        process.getInputStream().close();
        return List.of(lasting, process.getErrorStream());
      } catch (IOException notLinux) {
        // Fall back to Java's own end of the pipe, which works until the command exits.
      }
    }
    return List.of(process.getInputStream(), process.getErrorStream());
  }

  void open() {
    try (OutputStream in = process.getOutputStream()) {
      if (held) {
        in.write('\n');
      }
    } catch (IOException alreadyEnded) {
      // Its exit code tells why.
    }
  }
}
