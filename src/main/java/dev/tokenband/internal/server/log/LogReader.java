package dev.tokenband.internal.server.log;

import dev.tokenband.internal.core.result.ServerFacts;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what a log of llama-server, ik_llama.cpp, vLLM, SGLang or Ollama proves. */
public final class LogReader {
  private final Map<String, ServerStartLines> startsByChild = new HashMap<>();
  private ServerStartLines newest = new ServerStartLines();

  private @Nullable EngineStart engine;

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
    return reader.engine == null ? reader.newest.facts(flags) : reader.engine.facts();
  }

  private void accept(LogLine line) {
    if (line.describesModel()) {
      return;
    }
    if (OllamaStart.opens(line)) {
      open(OllamaStart.class, OllamaStart::new, line);
    } else if (VllmStart.opens(line)) {
      open(VllmStart.class, VllmStart::new, line);
    } else if (SglangStart.opens(line)) {
      open(SglangStart.class, SglangStart::new, line);
    } else if (!(engine instanceof OllamaStart) && BuildLines.isSystemInfo(line)) {
      // A llama-server started later. In Ollama's log, that is its runner.
      engine = null;
    }
    if (engine != null) {
      engine.accept(line);
    } else {
      acceptLlama(line);
    }
  }

  private <T extends EngineStart> void open(Class<T> kind, Supplier<T> start, LogLine opener) {
    if (engine == null || !kind.isInstance(engine) || engine.endsBefore(opener)) {
      engine = start.get();
    }
  }

  private void acceptLlama(LogLine line) {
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
