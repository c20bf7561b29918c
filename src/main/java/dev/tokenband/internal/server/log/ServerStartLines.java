package dev.tokenband.internal.server.log;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.ServerFacts;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the facts that the log lines of one server process show. */
final class ServerStartLines {
  private static final Pattern FIT_RESULT =
      Pattern.compile("- (\\S++) \\(.*\\): ++\\d++ layers(?: \\( *+(\\d{1,6}) overflowing\\))?");
  private static final Pattern WARNING =
      Pattern.compile(
          "the slot context .* capping|context size reduced from|using config file|NCCL init failed"
              + "|\\w+ environment variable is set|failed to (?:mlock|VirtualLock)"
              + "|failed to set (?:process |thread )?(?:priority|affinity)");

  private final BuildLines build = new BuildLines();
  private final DeviceLines devices = new DeviceLines();
  private final DraftLines draft = new DraftLines();
  private final LifecycleLines life = new LifecycleLines();
  private final QuotedLines warnings = new QuotedLines();
  private final Set<String> openers = new HashSet<>();
  private final Map<String, String> overflowByGpu = new LinkedHashMap<>();
  private ModelLoad load = new ModelLoad();
  private boolean mainModelDone;
  private boolean inTemplate;

  /** Whether the line is the first of another process, as in a log that restarts append to. */
  boolean endsBefore(LogLine line) {
    String opener = isTemplate(line) ? null : opener(line);
    return opener != null && (life.pastItsStart() || openers.contains(opener));
  }

  /** Names the lines that a process prints once, before it loads a model. */
  private static @Nullable String opener(LogLine line) {
    if (BuildLines.numberIn(line) != null) {
      return line.source().equals("version") ? "version" : "build";
    }
    if (BuildLines.isSystemInfo(line)) {
      return "system_info";
    }
    if (line.startsWith("verbosity = ") || line.startsWith("initializing ...")) {
      return line.message();
    }
    if (line.text().startsWith("error") && ErrorKind.of(line) == ErrorKind.ARGUMENT) {
      return "arguments";
    }
    return DeviceLines.isCount(line) || DeviceLines.isFailure(line) ? line.message() : null;
  }

  /** A chat template is many lines of any text, and runs up to the server's next message. */
  private boolean isTemplate(LogLine line) {
    return inTemplate && !line.tagged() && !line.source().equals("main");
  }

  void accept(LogLine line) {
    if (isTemplate(line)) {
      return;
    }
    inTemplate = line.startsWith("chat template, ") && !line.startsWith("chat template, thinking");
    // Debug lines repeat prompts and the dry runs of --fit.
    if (line.level() == 'D') {
      return;
    }
    String opener = opener(line);
    if (opener != null && openers.size() < 20) {
      openers.add(opener);
    }
    life.accept(line);
    draft.accept(line);
    if (line.match(WARNING) != null) {
      warnings.add(line);
    }
    if (!life.ready()) {
      build.accept(line);
      acceptLoad(line);
    }
  }

  private void acceptLoad(LogLine line) {
    boolean anotherLoad = load.endsBefore(line);
    mainModelDone |= load.allocated() && (anotherLoad || DraftLines.isAttempt(line));
    if (mainModelDone) {
      return;
    }
    if (anotherLoad) {
      load = new ModelLoad();
    }
    devices.accept(line);
    load.accept(line);
    MatchResult fit = line.match(FIT_RESULT);
    if (fit != null) {
      overflowByGpu.remove(fit.group(1));
      if (fit.group(2) != null && Integer.parseInt(fit.group(2)) > 0 && overflowByGpu.size() < 20) {
        overflowByGpu.put(fit.group(1), line.text());
      }
    }
  }

  ServerFacts facts(List<String> flags) {
    FoundFacts found = new FoundFacts(null);
    report(found, flags);
    found.build = build.number();

    found.warnings.addAll(warnings);
    return found.result(life.ready(), life.failure());
  }

  /**
   * Adds the facts that also hold where llama.cpp is Ollama's runner. What llama.cpp resolved
   * replaces what Ollama asked of it, which {@code found} may already hold.
   */
  void report(FoundFacts found, List<String> flags) {
    build.report(found);
    draft.report(found, life.ready());
    ModelLoad model = load.isDryRun() ? new ModelLoad() : load;
    devices.report(found, model, build.gpuGroup(), flags);
    boolean onCpu = "CPU".equals(found.backend);
    found.placement = onCpu ? Placement.CPU : model.placement(!overflowByGpu.isEmpty(), flags);

    overflowByGpu.values().forEach(line -> found.prove("placement", line));
    model.report(found);
    found.contextPerSlot = FoundFacts.either(life.contextPerSlot(), found.contextPerSlot);
  }

  @Nullable String failure() {
    return life.failure();
  }
}
