package dev.tokenband.internal.server.launch;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.server.log.LogExcerpt;
import dev.tokenband.internal.server.log.LogReader;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Builds the message for a server that has exited: how it ended, what to do, and the log lines that
 * matter.
 */
public final class ExitDiagnosis {
  // A broken connection is noticed a moment before the exit that caused it.
  private static final long EXIT_GRACE_MILLIS = 500;
  private static final Map<Integer, String> SIGNALS =
      Map.of(4, "SIGILL", 6, "SIGABRT", 7, "SIGBUS", 9, "SIGKILL", 11, "SIGSEGV", 15, "SIGTERM");

  private static final Map<Integer, String> WINDOWS_FAULTS =
      Map.of(
          0xC000001D,
          "an illegal instruction",
          0xC0000005,
          "an access violation",
          0xC0000135,
          "a missing DLL",
          0xC0000139,
          "a DLL of another version",
          0xC0000409,
          "an abort",
          0xC000013A,
          "Ctrl-C");

  private ExitDiagnosis() {}

  static String describe(int code) {
    String fault = WINDOWS_FAULTS.get(code);
    String signal = SIGNALS.get(code - 128);
    return fault != null
        ? "was ended by %s (0x%X)".formatted(fault, code)
        : signal != null ? "was ended by " + signal : "exited with code " + code;
  }

  /** The exit behind a failed request; or, if the server lives, that failure with its log. */
  public static TokenbandException explain(
      ServerProcess process, Path log, TokenbandException failure) {
    try {
      process.onExit().get(EXIT_GRACE_MILLIS, TimeUnit.MILLISECONDS);
      return exited(process, log, "during the test");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return failure;
    } catch (ExecutionException | TimeoutException stillRunning) {
      return withLog(String.valueOf(failure.getMessage()), log);
    }
  }

  static TokenbandException exited(ServerProcess process, Path log, String when) {
    if (process.killedForMemory()) {
      return withLog(
          "The server ran out of memory and was killed %s. Raise @Fenced memory, or use a smaller model or context."
              .formatted(when),
          log);
    }
    int code = process.onExit().join();
    String how = describe(code);
    String cause = LogReader.read(log).failure();
    String because = cause == null ? "" : " (" + cause + ")";
    return withLog(
        "The server %s %s%s. %s".formatted(how, when, because, advice(code, how, because)), log);
  }

  private static String advice(int code, String how, String cause) {
    if (how.contains("SIGILL") || how.contains("illegal instruction")) {
      return "It was built for instructions that this CPU lacks: rebuild it here.";
    }
    if (cause.contains("unknown model architecture")) {
      return "The model is newer than this build: set release in @LlamaServer to a newer llama.cpp, or give a binary of your own.";
    }
    return "Check its flags, model and build against the log."
        + (code == 0 ? " Its command must stay in the foreground, with no --detach or &." : "");
  }

  static TokenbandException withLog(String message, Path log) {
    List<String> lines = LogExcerpt.of(log);
    return new TokenbandException(
        message
            + (lines.isEmpty() ? "\nIts log is empty." : "\nFrom " + UserPaths.shown(log) + ":")
            + lines.stream().map(line -> "\n  " + line).collect(joining()));
  }
}
