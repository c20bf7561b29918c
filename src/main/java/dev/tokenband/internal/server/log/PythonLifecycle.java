package dev.tokenband.internal.server.log;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads whether vLLM or SGLang became ready, and the exception that ended it. */
final class PythonLifecycle {
  private static final Pattern READY =
      Pattern.compile(
          "Application startup complete|Starting vLLM (?:API )?server(?: \\d+)? on"
              + "|The server is fired up");
  private static final Pattern FATAL =
      Pattern.compile(
          "EngineCore (?:failed to start|encountered a fatal error)|WorkerProc failed to start"
              + "|RuntimeError: Engine core initialization failed|Initialization failed\\. warmup"
              + "|Scheduler hit an exception|Received sigquit from a child");
  private static final Pattern EXCEPTION = Pattern.compile("[\\w.]{0,100}(?:Error|Exception): ");

  private boolean ready;
  private @Nullable String fatal;
  private @Nullable String cause;
  private boolean causeFollowedFatal;
  private boolean endsInException;

  void accept(PythonLine line) {
    // A healthy start warns of optional modules with whole tracebacks.
    if (line.message().isBlank() || line.level().equals("WARNING")) {
      return;
    }
    endsInException = line.match(EXCEPTION) != null;
    if (line.match(FATAL) != null) {
      fatal = fatal == null ? LogLine.quote(line.message()) : fatal;
    } else if (endsInException && !causeFollowedFatal) {
      cause = LogLine.quote(line.message());
      causeFollowedFatal = fatal != null;
    } else if (fatal == null && line.match(READY) != null) {
      ready = true;
      cause = null;
    }
  }

  boolean ready() {
    return ready;
  }

  /** An exception alone is a failure only as the last line of a start: a request can raise one. */
  @Nullable String failure() {
    if (fatal != null) {
      return cause == null ? fatal : cause;
    }
    return endsInException && !ready ? cause : null;
  }
}
