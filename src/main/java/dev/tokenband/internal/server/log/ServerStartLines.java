package dev.tokenband.internal.server.log;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.ServerFacts;
import java.util.ArrayList;
import java.util.Collections;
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
        overflowByGpu.put(fit.group(1), line.quoted());
      }
    }
  }

  ServerFacts facts(List<String> flags) {
    ModelLoad model = load.isDryRun() ? new ModelLoad() : load;
    String backend = devices.backend(model, build.gpuGroup());
    boolean onCpu = "CPU".equals(backend);
    String fallback = onCpu ? devices.failure() : null;
    Placement placement = onCpu ? Placement.CPU : model.placement(!overflowByGpu.isEmpty(), flags);

    List<String> placed = new ArrayList<>(fallback == null ? devices.proof() : List.of(fallback));
    placed.addAll(overflowByGpu.values());
    placed.addAll(model.proof());
    Map<String, List<String>> proof = new LinkedHashMap<>();
    proof.put("build", build.buildProof());
    proof.put("arch", build.archProof());
    proof.put("draft", draft.proof());
    proof.put("placement", List.copyOf(placed));
    proof.values().removeIf(List::isEmpty);

    return new ServerFacts(
        build.number(),
        backend,
        build.cudaArchs(),
        build.cpuFeatures(),
        model.layersOffloaded(),
        model.layersTotal(),
        placement,
        onCpu ? Double.valueOf(0) : devices.gpuMib(model, flags),
        fallback,
        draft.state(life.ready()),
        draft.type(life.ready()),
        model.flashAttention(),
        model.keyCacheType(),
        model.valueCacheType(),
        build.threads(),
        life.contextPerSlot() == null ? model.contextPerSequence() : life.contextPerSlot(),
        life.ready(),
        life.failure(),
        warnings.lines(),
        Collections.unmodifiableMap(proof),
        null);
  }
}
