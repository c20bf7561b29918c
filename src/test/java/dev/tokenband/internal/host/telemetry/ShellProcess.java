package dev.tokenband.internal.host.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.result.FenceReport;
import dev.tokenband.internal.host.fence.CgroupCounters;
import dev.tokenband.internal.host.fence.ServerProcess;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A real process tree in the place of a server. It does one line of work each time it is told. */
final class ShellProcess implements ServerProcess {
  private final Process shell;
  private final BufferedReader out;

  /** The work is done by a child of the started process, as behind a wrapper script. */
  ShellProcess() throws IOException {
    shell = new ProcessBuilder("sh", "-c", "sh; exit").start();
    out = shell.inputReader(UTF_8);
    run(":");
  }

  void run(String line) throws IOException {
    shell.getOutputStream().write((line + "; echo done\n").getBytes(UTF_8));
    shell.getOutputStream().flush();
    assertThat(out.readLine()).isEqualTo("done");
  }

  /** Spins until the kernel has charged the child that much more user time, on any machine. */
  void burn(int ticks) throws IOException {
    run(
        "used() { read -r _ _ _ _ _ _ _ _ _ _ _ _ _ u s _ < /proc/$$/stat; t=$((u + s)); }; used; "
            + "end=$((t + "
            + ticks
            + ")); while [ $t -lt $end ]; do used; done");
  }

  @Override
  public long pid() {
    return shell.pid();
  }

  @Override
  public List<Long> pids() {
    return Stream.concat(Stream.of(shell.toHandle()), shell.descendants())
        .map(ProcessHandle::pid)
        .toList();
  }

  @Override
  public CompletableFuture<Integer> onExit() {
    return shell.isAlive() ? new CompletableFuture<>() : CompletableFuture.completedFuture(0);
  }

  @Override
  public boolean killedForMemory() {
    return false;
  }

  @Override
  public Optional<String> logProblem() {
    return Optional.empty();
  }

  @Override
  public Optional<CgroupCounters> counters() {
    return Optional.empty();
  }

  @Override
  public FenceReport fences() {
    return new FenceReport(Set.of(), Map.of());
  }

  @Override
  public boolean freeze() {
    return false;
  }

  @Override
  public void thaw() {}

  @Override
  public void close() {
    shell.descendants().forEach(ProcessHandle::destroyForcibly);
    shell.destroyForcibly().onExit().join();
  }
}
