package dev.tokenband.internal.host.fence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.internal.support.Secrets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Shell scripts that stand where a server would, and a look at processes from outside. */
final class Scripts {
  /**
   * A wrapper that ignores polite signals and does not exec. Of its three workers, one is plain,
   * one has dropped its environment, and one is a daemon in another session. Each notes its pid.
   */
  static final String UNRULY =
      """
      trap '' TERM INT HUP
      cd "$1"
      work='echo $$ >>pids; exec sleep 300'
      sh -c "$work" &
      env -i sh -c "$work" &
      (setsid sh -c "$work" &)
      echo $$ >>pids
      wait
      """;

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private Scripts() {}

  /** The script's first argument is the folder, which also gets server.log. */
  static ServerProcess start(FencedLaunch launch, Path folder, String script, String... stop) {
    return launch.start(
        List.of("sh", "-c", script, "script", folder.toString()),
        Map.of("PATH", System.getenv("PATH"), "GREETING", "it's $me\n\"é\""),
        folder.resolve("server.log"),
        Secrets.NONE.and("hunter2"),
        List.of(stop));
  }

  static String log(Path folder) {
    return KernelFiles.read(folder.resolve("server.log"));
  }

  static List<Long> awaitPids(Path folder, int count) {
    Supplier<List<String>> noted =
        () -> KernelFiles.words(KernelFiles.read(folder.resolve("pids")));
    await(() -> noted.get().size() == count);
    return noted.get().stream().map(Long::valueOf).toList();
  }

  static void await(BooleanSupplier condition) {
    assertThat(UninterruptibleWait.until(PATIENCE, condition)).as("the awaited condition").isTrue();
  }

  static int exitCode(ServerProcess server) {
    await(server.onExit()::isDone);
    return server.onExit().join();
  }

  static boolean running(long pid) {
    String status = KernelFiles.read(KernelFiles.proc(pid, "status"));
    return !status.isEmpty() && !status.contains("(zombie)");
  }

  /** The private folder and the cgroups of the same name, wherever a layout may have put them. */
  static List<Path> traces(Path scratch) {
    List<Path> traces = new ArrayList<>(List.of(scratch));
    for (CgroupTree tree : CgroupTree.mounted()) {
      for (Path parent = tree.own(); parent.startsWith(tree.mount()); parent = parent.getParent()) {
        traces.add(parent.resolve(scratch.getFileName()));
      }
    }
    return traces.stream().filter(Files::exists).toList();
  }
}
