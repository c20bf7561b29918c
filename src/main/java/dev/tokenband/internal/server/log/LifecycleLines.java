package dev.tokenband.internal.server.log;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads from log lines whether a server became ready, and why it ended. */
final class LifecycleLines {
  private static final List<String> LISTENING =
      List.of(
          "server is listening on",
          "listening on ",
          "HTTP server listening",
          "llama server listening at",
          "Please connect to custom endpoint at");
  private static final Pattern SLOT_CONTEXT =
      Pattern.compile("(?:new slot|initializing,).*?\\bn_ctx(?:_slot)? ?= ?(\\d{1,9})");

  private boolean router;
  private boolean loading;
  private boolean loaded;
  private boolean listening;
  private boolean listeningEarly;
  private @Nullable Integer contextPerSlot;
  private @Nullable ErrorKind fault;
  private @Nullable String failure;
  private boolean ended;

  void accept(LogLine line) {
    boolean wasReady = ready();
    MatchResult slot = line.match(SLOT_CONTEXT);
    if (slot != null) {
      contextPerSlot = Integer.valueOf(slot.group(1));
    } else if (line.startsWith("loading model") && !wasReady) {
      loading = true;
    } else if (line.startsWith("model loaded")) {
      loaded = true;
    } else if (line.startsWithAny(LISTENING)) {
      listening = true;
      loaded |= line.startsWith("Please connect");
    } else if (line.startsWith("HTTP server is listening")) {
      listeningEarly = true;
    } else if (line.startsWith("router server")
        || line.startsWith("starting router server")
        || line.startsWith("starting server in router mode")) {
      router = true;
    } else {
      acceptFault(line);
    }
    boolean recovered =
        (ready() && !wasReady) || line.startsWith("compute buffer allocation failed, retrying");
    if (recovered && !ended) {
      fault = null;
      failure = null;
    }
  }

  private void acceptFault(LogLine line) {
    ErrorKind found = ErrorKind.of(line);
    if (found == null) {
      return;
    }
    ended |= found.fatal();
    if (fault == null || found.compareTo(fault) < 0) {
      fault = found;
      failure = found.describe(line);
    }
  }

  /** A loaded model and a listening server, even if it died later. */
  boolean ready() {
    boolean hasModel = loaded || contextPerSlot != null || !loading;
    return !router && ((listening && hasModel) || (listeningEarly && loaded));
  }

  boolean pastItsStart() {
    return router || ready() || failure != null;
  }

  @Nullable String failure() {
    return ended || !ready() ? failure : null;
  }

  @Nullable Integer contextPerSlot() {
    return contextPerSlot;
  }
}
