package dev.tokenband.internal.host.fence;

import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How a command gets a network namespace of its own.
 *
 * @param prefix the words to put before the command, or none
 * @param obstacle why there are none, and how to get them
 */
record Netns(List<String> prefix, String obstacle) {
  private static final Duration PROBE_LIMIT = Duration.ofSeconds(20);

  static Netns none(String obstacle) {
    return new Netns(List.of(), obstacle);
  }

  static Netns probe(Optional<Path> unshare) {
    if (!KernelFiles.ON_LINUX) {
      return none("only Linux has network namespaces");
    } else if (unshare.isEmpty()) {
      return none("unshare is not on the PATH; install util-linux");
    }
    String refusal = "";
    // Without root, the second command gets the privilege from a new user namespace.
    for (String flags : List.of("-n", "-Urn")) {
      List<String> prefix = List.of(unshare.get().toString(), flags);
      Process trial =
          HostTools.spawn(List.of(prefix.get(0), flags, HostTools.SHELL, "-c", ":"), Map.of());
      if (!UninterruptibleWait.until(PROBE_LIMIT, () -> !trial.isAlive())) {
        trial.destroyForcibly();
        return none(unshare.get() + " hangs; reinstall util-linux");
      } else if (trial.exitValue() == 0) {
        return new Netns(prefix, "");
      }
      refusal = HeldCommand.complaint(trial);
    }
    return none("this host forbids it (" + refusal + "); " + remedy(Path.of("/proc/sys")));
  }

  /**
   * The prefix, then a shell that brings up the namespace's own loopback and becomes the command.
   * Without loopback NCCL fails, and several GPUs take a slower path.
   */
  List<String> wrapper() {
    Optional<Path> ip = Programs.find("ip").or(() -> Programs.find("ip", "/usr/sbin:/sbin"));
    if (!available() || ip.isEmpty()) {
      return prefix;
    }
    String script = "\"$0\" link set lo up >/dev/null 2>&1; exec \"$@\"";
    return Stream.concat(
            prefix.stream(), Stream.of(HostTools.SHELL, "-c", script, ip.get().toString()))
        .toList();
  }

  static String remedy(Path sysctl) {
    if (KernelFiles.read(sysctl.resolve("kernel/apparmor_restrict_unprivileged_userns"))
        .equals("1")) {
      return "run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0";
    } else if (KernelFiles.read(sysctl.resolve("kernel/unprivileged_userns_clone")).equals("0")) {
      return "run: sudo sysctl kernel.unprivileged_userns_clone=1";
    } else if (KernelFiles.read(sysctl.resolve("user/max_user_namespaces")).equals("0")) {
      return "run: sudo sysctl user.max_user_namespaces=10000";
    }
    return "allow user namespaces, or give the container --cap-add SYS_ADMIN";
  }

  boolean available() {
    return !prefix.isEmpty();
  }

  /** Why these processes, or the listener on their socket, are not fenced off. */
  Optional<String> breach(List<Long> pids, Path socket) {
    if (!available()) {
      return Optional.of(obstacle);
    }
    String ours = namespaceOf(ProcessHandle.current().pid());
    for (long pid : pids) {
      String theirs = namespaceOf(pid);
      if ((theirs.isEmpty() || theirs.equals(ours)) && !ProcessStat.leaving(pid)) {
        return Optional.of(
            theirs.isEmpty()
                ? "the namespace of the server's process " + pid + " cannot be read"
                : "the server's process " + pid + " is on the host's network");
      }
    }
    // Each namespace lists only the sockets that were opened inside it.
    boolean openedOutside =
        KernelFiles.read(Path.of("/proc/self/net/unix")).lines().anyMatch(listens(socket));
    return openedOutside
        ? Optional.of("the server's socket was opened outside its namespace")
        : Optional.empty();
  }

  private static Predicate<String> listens(Path socket) {
    return line -> line.endsWith(" " + socket) && line.contains(" 00010000 ");
  }

  private static String namespaceOf(long pid) {
    try {
      return Files.readSymbolicLink(KernelFiles.proc(pid, "ns/net")).toString();
    } catch (IOException unreadable) {
      return "";
    }
  }
}
