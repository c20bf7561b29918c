package dev.tokenband.internal.host.fence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A shell outside the JVM that cleans up if the JVM dies first; see lifeline.sh. It also sends the
 * signals that Java cannot, without starting a process.
 */
final class Lifeline {
  private static final String SCRIPT = Disk.resource(Lifeline.class, "lifeline.sh");
  private static final Pattern VARIABLE_NAME = Pattern.compile("[A-Za-z_]\\w*");

  /** Null on Windows. */
  private final @Nullable Process shell;

  private volatile @Nullable Thread hook;

  private Lifeline(@Nullable Process shell) {
    this.shell = shell;
  }

  static Lifeline start(HostTools host, String marker, List<Path> cgroupFolders) {
    if (!host.hasShell()) {
      return new Lifeline(null);
    }
    // In a session of its own, it outlives a signal to the build's whole process group.
    List<String> command = new ArrayList<>(host.newSession());
    command.addAll(List.of(HostTools.SHELL, "-s", "tokenband-lifeline"));
    String path = "/usr/bin:/bin:" + requireNonNullElse(System.getenv("PATH"), "/sbin");
    Lifeline lifeline = new Lifeline(HostTools.spawn(command, Map.of("PATH", path, "LC_ALL", "C")));
    String folders = Words.join(cgroupFolders.stream().map(Path::toString).toList());
    lifeline.require(SCRIPT + "set -- " + folders + "\nmarker=" + quoted(marker));
    return lifeline;
  }

  void watchScratch(Path folder) {
    require("scratch=" + quoted(folder.toString()));
  }

  /** {@code target} is a pid, or minus a process group. */
  void watchServer(long target, List<String> stopCommand, Map<String, String> environment) {
    StringBuilder text = new StringBuilder("target=" + target);
    if (!stopCommand.isEmpty()) {
      // Exported, because the arguments of env(1) would show secrets to every user.
      text.append("\nstop_command() {\n");
      environment.forEach(
          (name, value) -> {
            if (VARIABLE_NAME.matcher(name).matches()) {
              text.append("command export ").append(quoted(name + "=" + value)).append('\n');
            }
          });
      text.append("exec ").append(Words.join(stopCommand)).append("\n}\nstop=1");
    }
    require(text.toString());
  }

  void repeatStopCommand() {
    require("again=1");
  }

  /** A frozen process ignores even SIGKILL on cgroup v1, so it is thawed before it is stopped. */
  void watchContainer(List<Path> cgroupFolders) {
    require(
        "thaw_container() { thaw_cgroup "
            + Words.join(cgroupFolders.stream().map(Path::toString).toList())
            + "; }");
  }

  /** Without a shell, a shutdown hook covers Ctrl-C at least. */
  void orAtShutdown(Runnable cleanUp) {
    if (shell == null) {
      hook = new Thread(cleanUp, "tokenband-shutdown");
      Runtime.getRuntime().addShutdownHook(hook);
    }
  }

  /** Call once the process has ended: its pid may now be given to an unrelated process. */
  void forgetTarget() {
    run("target=");
  }

  void forgetStopCommand() {
    run("stop=");
  }

  /** Whether the signal was sent. */
  boolean signal(String name, List<Long> targets) {
    return run(
        "kill -s " + name + " -- " + targets.stream().map(String::valueOf).collect(joining(" ")));
  }

  /** Ends the shell. If something was left behind, the shell first tries to remove it. */
  void release(boolean clean) {
    if (shell != null) {
      if (clean) {
        run("marker=");
      }
      try {
        shell.getOutputStream().close();
      } catch (IOException alreadyGone) {
        // The shell has already ended.
      }
      UninterruptibleWait.until(Duration.ofSeconds(1), () -> !shell.isAlive());
    } else if (hook != null) {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException shuttingDown) {
        // The hook is running, and may be our caller.
      }
    }
  }

  private void require(String commands) {
    if (shell != null && !run(commands)) {
      throw new TokenbandException(
          "The shell that cleans up after the server has ended. Check that "
              + HostTools.SHELL
              + " works, and that nothing kills this build's processes.");
    }
  }

  /** Whether the shell has run the commands. */
  private synchronized boolean run(String commands) {
    if (shell == null) {
      return false;
    }
    try {
      shell.getOutputStream().write((commands + "\necho\n").getBytes(UTF_8));
      shell.getOutputStream().flush();
      return shell.getInputStream().read() == '\n';
    } catch (IOException gone) {
      return false;
    }
  }

  private static String quoted(String word) {
    return Words.join(List.of(word));
  }
}
