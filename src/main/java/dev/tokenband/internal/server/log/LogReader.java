package dev.tokenband.internal.server.log;

import dev.tokenband.internal.core.result.ServerFacts;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads what a log of llama-server or ik_llama.cpp proves. */
public final class LogReader {
  private final Map<String, ServerStartLines> startsByChild = new HashMap<>();
  private ServerStartLines newest = new ServerStartLines();

  private LogReader() {}

  public static ServerFacts read(Path log) {
    return read(log, List.of());
  }

  /**
   * The facts of the last server that started in the log. {@code flags} are its command line: they
   * settle placement where the log leaves it open.
   */
  public static ServerFacts read(Path log, List<String> flags) {
    LogReader reader = new LogReader();
    LogFile.read(log, reader::accept);
    return reader.newest.facts(flags);
  }

  private void accept(LogLine line) {
    if (line.describesModel()) {
      return;
    }
    ServerStartLines start = startsByChild.get(line.child());
    if (start == null || start.endsBefore(line)) {
      boolean ownLine = line.child().isEmpty();
      if (ownLine && start != null) {
        startsByChild.clear();
      }
      start = new ServerStartLines();
      // In router mode the parent loads no model, so its lines must not replace a child server's.
      if (!ownLine || startsByChild.isEmpty()) {
        newest = start;
      }
      startsByChild.put(line.child(), start);
    }
    start.accept(line);
  }
}
