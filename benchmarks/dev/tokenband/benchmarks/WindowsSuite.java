package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.KernelFiles;
import dev.tokenband.testing.Await;
import dev.tokenband.testing.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The command-line jar on a Windows JDK under Wine, with no special JVM option. A stand-in process
 * takes the server's place. Build the jar first, and name the JDK's java.exe in {@code
 * -Dwindows.java}.
 */
class WindowsSuite {
  private static final String JAVA =
      onWindows(Path.of(System.getProperty("windows.java", "java.exe")));
  private static final Path JAR = Path.of("target", "tokenband-cli.jar");

  @TempDir Path folder;
  private final List<Process> started = new ArrayList<>();

  /** Takes its pace first and its port last, and writes the port to a file. */
  public static final class Server {
    private Server() {}

    public static void main(String[] args) throws IOException {
      int port = Integer.parseInt(args[args.length - 1]);
      StandIn server = new StandIn(StandIn.Kind.VLLM, new AtPort(port));
      server.tokensPerSecond = Double.parseDouble(args[0]);
      Files.writeString(Path.of("port"), String.valueOf(port));
      while (true) {
        LockSupport.park();
      }
    }
  }

  private static final class AtPort extends javax.net.ServerSocketFactory {
    private final int port;

    AtPort(int port) {
      this.port = port;
    }

    @Override
    public java.net.ServerSocket createServerSocket(int any) throws IOException {
      return createServerSocket(any, 50);
    }

    @Override
    public java.net.ServerSocket createServerSocket(int any, int backlog) throws IOException {
      return createServerSocket(any, backlog, java.net.InetAddress.getLoopbackAddress());
    }

    @Override
    public java.net.ServerSocket createServerSocket(
        int any, int backlog, java.net.InetAddress address) throws IOException {
      return new java.net.ServerSocket(port, backlog, address);
    }
  }

  private static String onWindows(Path path) {
    return "Z:" + path.toAbsolutePath();
  }

  private static String server(int tokensPerSecond) {
    return "%s -cp %s;%s %s %s vllm serve --port {port}"
        .formatted(
            JAVA,
            onWindows(JAR),
            onWindows(Path.of("target", "test-classes")),
            Server.class.getName(),
            tokensPerSecond);
  }

  private Process start(String log, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of("wine", JAVA, "-jar", onWindows(JAR)));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(log).toFile());
    builder.environment().put("WINEDEBUG", "-all");
    started.add(builder.start());
    return started.get(started.size() - 1);
  }

  private String run(int exitCode, String... arguments) throws Exception {
    assertThat(start("run.log", arguments).waitFor()).as(() -> said("run.log")).isEqualTo(exitCode);
    return said("run.log");
  }

  private String said(String log) {
    return KernelFiles.read(folder.resolve(log));
  }

  private String gate(String name, int tokens, String tests) throws IOException {
    Files.writeString(
        folder.resolve(name),
        "openAiServer: {command: '%s'}\ncontext: 32\nworkload: {tokens: %s}\ntests:\n%s"
            .formatted(server(100), tokens, tests));
    return name;
  }

  /** A run that is in the middle of a very long answer. */
  private Process startMeasuring() throws Exception {
    Process run =
        start("long.log", "run", gate("long.yaml", 100_000, "  a:\n    expectBand: {min: 1}"));
    Await.until(
        () -> !run.isAlive() || !said("target/tokenband/long/a/inner-rows.jsonl").isEmpty());
    assertThat(run.isAlive() && serverListens()).as(() -> said("long.log")).isTrue();
    return run;
  }

  private boolean serverListens() {
    try (java.net.Socket unused =
        new java.net.Socket(
            java.net.InetAddress.getLoopbackAddress(), Integer.parseInt(said("port")))) {
      return true;
    } catch (IOException | NumberFormatException closed) {
      return false;
    }
  }

  @AfterEach
  void endWhatWasStarted() {
    started.forEach(Process::destroyForcibly);
  }

  @Test
  void aGatePassesAndFails() throws Exception {
    String said =
        run(
            1,
            "run",
            gate(
                "gate.yaml",
                32,
                "  con:\n    expectBand: {min: 1}\n  slow:\n    expectBand: {min: 100000}"));

    assertThat(said).contains("gate#con: PASS", "gate#slow: REGRESSION");
    assertThat(serverListens()).isFalse();
  }

  @Test
  void aComparisonFindsTheSlowerServer() throws Exception {
    assertThat(
            run(
                1,
                "check",
                "--command",
                server(50),
                "--against-command",
                server(100),
                "--context",
                "32",
                "--tokens",
                "32",
                "--metrics",
                "decode",
                "--detect",
                "0.2",
                "--max-divergence",
                "Infinity"))
        .contains("REGRESSION decode at 32");
  }

  @Test
  void initWritesAGate() throws Exception {
    List<String> words = new ArrayList<>(List.of("init", "--"));
    words.addAll(List.of(server(400).split(" ", -1)));

    assertThat(run(0, words.toArray(String[]::new))).contains("Wrote ");
  }

  @Test
  void aSecondRunWaitsForTheLock() throws Exception {
    Process first = startMeasuring();
    Process second =
        start("second.log", "run", gate("short.yaml", 32, "  b:\n    expectBand: {min: 1}"));
    Await.until(() -> said("second.log").contains("Waiting for the machine-wide lock"));
    first.destroyForcibly();

    assertThat(second.waitFor()).as(() -> said("second.log")).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT", "KILL"})
  void theServerEndsWithTheJvm(String signal) throws Exception {
    Process run = startMeasuring();
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + signal + " " + run.pid()).start().waitFor())
        .isZero();

    Await.until(() -> !run.isAlive() && !serverListens());
  }

  @Test
  void aMachineWhoseTicksStandStillIsNotCalledQuiet() throws Exception {
    assertThat(
            run(
                125,
                "run",
                gate("gate.yaml", 32, "  a:\n    fenced: quiet\n    expectBand: {min: 1}")))
        .contains("does not count CPU time");
  }
}
