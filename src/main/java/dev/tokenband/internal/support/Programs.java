package dev.tokenband.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.apache.commons.exec.CommandLine;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteWatchdog;
import org.apache.commons.exec.PumpStreamHandler;
import org.jspecify.annotations.Nullable;

/** Finds and runs short-lived helper programs. No shell is involved. */
public final class Programs {
  private static final int MAX_OUTPUT_BYTES = 16 << 20;

  private Programs() {}

  /** How a program ended. {@code output} holds standard output and standard error together. */
  public record Result(int exitCode, String output, boolean timedOut) {
    public boolean succeeded() {
      return exitCode == 0 && !timedOut;
    }
  }

  public static boolean onWindows() {
    return File.separatorChar == '\\';
  }

  public static Optional<Path> find(String name) {
    return find(name, Objects.requireNonNullElse(System.getenv("PATH"), ""));
  }

  /** The first executable of that name in {@code searchPath}, which is spelled like PATH. */
  public static Optional<Path> find(String name, String searchPath) {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(searchPath)
        .filter(folder -> !folder.isEmpty())
        .map(folder -> new File(folder, onWindows() ? name + ".exe" : name))
        .filter(file -> file.isFile() && file.canExecute())
        .map(file -> file.toPath().toAbsolutePath())
        .findFirst();
  }

  public static Result run(List<String> command, Duration limit) {
    return run(command, System.getenv(), limit);
  }

  /**
   * Runs a program with exactly this environment, and kills its whole tree at the limit or on an
   * interrupt.
   */
  public static Result run(List<String> command, Map<String, String> environment, Duration limit) {
    ByteArrayOutputStream output =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, Math.min(length, Math.max(0, MAX_OUTPUT_BYTES - size())));
          }
        };
    PumpStreamHandler streams = new PumpStreamHandler(output);
    streams.setStopTimeout(Duration.ofSeconds(1));
    AtomicReference<TreeProcess> started = new AtomicReference<>();
    DefaultExecutor executor = new TreeKillingExecutor(started);
    ExecuteWatchdog watchdog = ExecuteWatchdog.builder().setTimeout(limit).get();
    executor.setStreamHandler(streams);
    executor.setWatchdog(watchdog);
    executor.setExitValues(null);
    int exitCode;
    try {
      exitCode = executor.execute(commandLine(command), environment);
    } catch (IOException e) {
      Process process = started.get();
      if (process == null) {
        throw TokenbandException.cannot("run " + command.get(0), e);
      }
      // A grandchild still holds the pipe; the program itself has ended.
      exitCode = process.isAlive() ? -1 : process.exitValue();
    }
    // Commons Exec swallows an interrupt, and a test would then outlive its timeout.
    InterruptedException interrupt = requireNonNull(started.get()).interrupt;
    if (interrupt != null) {
      throw TokenbandException.interrupted(command.get(0), interrupt);
    }
    return new Result(exitCode, output.toString(UTF_8), watchdog.killedProcess());
  }

  /** The arguments exactly as given: Commons Exec would otherwise trim them and add quotes. */
  public static CommandLine commandLine(List<String> words) {
    List<String> command =
        onWindows() ? words.stream().map(Programs::quotedForWindows).toList() : words;
    return new CommandLine(command.get(0)) {
      @Override
      public String[] getArguments() {
        return command.stream().skip(1).toArray(String[]::new);
      }

      @Override
      public String[] toStrings() {
        return command.toArray(String[]::new);
      }
    };
  }

  /** The JDK passes inner quotes on as they are, and the program's C runtime then drops them. */
  static String quotedForWindows(String word) {
    if (!word.contains("\"")) {
      return word;
    }
    // Backslashes escape only where a quote follows, which includes the closing one.
    return '"' + word.replaceAll("(\\\\+)(?=\"|\\z)", "$1$1").replace("\"", "\\\"") + '"';
  }

  /** The watchdog only asks the direct child to end, which a hung or wrapped program survives. */
  private static final class TreeKillingExecutor extends DefaultExecutor {
    private final AtomicReference<TreeProcess> started;

    @SuppressWarnings("deprecation") // The builder cannot make a subclass.
    TreeKillingExecutor(AtomicReference<TreeProcess> started) {
      this.started = started;
    }

    @Override
    protected Process launch(CommandLine command, Map<String, String> environment, Path folder)
        throws IOException {
      TreeProcess process = new TreeProcess(super.launch(command, environment, folder));
      started.set(process);
      return process;
    }
  }

  private static final class TreeProcess extends Process {
    private final Process root;
    private @Nullable InterruptedException interrupt;

    TreeProcess(Process root) {
      this.root = root;
    }

    @Override
    public void destroy() {
      List<ProcessHandle> descendants = root.descendants().toList();
      root.toHandle().destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }

    @Override
    public OutputStream getOutputStream() {
      return root.getOutputStream();
    }

    @Override
    public InputStream getInputStream() {
      return root.getInputStream();
    }

    @Override
    public InputStream getErrorStream() {
      return root.getErrorStream();
    }

    @Override
    public int waitFor() throws InterruptedException {
      try {
        return root.waitFor();
      } catch (InterruptedException e) {
        interrupt = e;
        throw e;
      }
    }

    @Override
    public int exitValue() {
      return root.exitValue();
    }
  }
}
