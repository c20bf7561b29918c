package dev.tokenband.internal.server.openai;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.host.telemetry.Listeners;
import dev.tokenband.internal.server.launch.Ports;
import dev.tokenband.internal.server.launch.Readiness;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TokenbandException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.FilenameUtils;

/**
 * Refuses a command that only asks something else to run the server. Its own memory and CPU time
 * would be taken for the server's, and the server would outlive the test.
 */
final class DaemonClients {
  private static final Set<String> ENGINES =
      Set.of("docker", "podman", "nerdctl", "docker-compose", "podman-compose", "conmon");
  private static final Set<String> ENGINE_VERBS =
      Set.of("run", "start", "exec", "compose", "container", "up");
  private static final Set<String> TUNNELS = Set.of("ssh", "kubectl");
  private static final Duration GRACE = Duration.ofSeconds(10);
  private static final String FIX =
      " For a container, give image and containerArgs in place of command. Otherwise add a stopCommand; figures of the process are then VOID.";

  private DaemonClients() {}

  /** Before the start, so that it leaves nothing behind. */
  static void refuse(List<String> command) {
    for (int i = 0; i + 1 < command.size(); i++) {
      String program = FilenameUtils.getName(command.get(i)).replaceFirst("\\.exe$", "");
      Require.that(
          !ENGINES.contains(program) || !ENGINE_VERBS.contains(command.get(i + 1)),
          "command only talks to " + program + ", which runs the server out of its reach." + FIX);
    }
  }

  /** Once the server answers: it must be one of the command's own processes that does. */
  static void refuse(ServerProcess process, URI address) {
    List<Long> ours = process.pids();
    boolean asksAnEngine = ours.stream().map(Listeners::nameOf).anyMatch(ENGINES::contains);
    if (asksAnEngine || !listens(ours, Ports.of(address))) {
      askToEnd(process, ours);
      throw new TokenbandException(
          "What answers at %s is no process of command, which only talks to a daemon or another machine. Check that it has stopped.%s"
              .formatted(address, FIX));
    }
  }

  private static boolean listens(List<Long> ours, int port) {
    // The sockets of another user, as under sudo, have no owner that we can read.
    boolean someHidden =
        ours.stream()
            .flatMap(pid -> ProcessHandle.of(pid).stream())
            .anyMatch(each -> each.info().command().isEmpty());
    return Listeners.on(port)
        .map(
            pids ->
                pids.stream()
                    .anyMatch(
                        pid ->
                            pid < 0
                                ? someHidden
                                : (ours.contains(pid) && !TUNNELS.contains(Listeners.nameOf(pid)))))
        .orElse(true);
  }

  /** An engine's client passes this signal on to its container, but could not pass on a kill. */
  private static void askToEnd(ServerProcess process, List<Long> pids) {
    pids.stream().flatMap(pid -> ProcessHandle.of(pid).stream()).forEach(ProcessHandle::destroy);
    long began = System.nanoTime();
    while (!process.pids().isEmpty() && Numbers.secondsSince(began) < GRACE.toSeconds()) {
      Readiness.pause(50);
    }
  }
}
