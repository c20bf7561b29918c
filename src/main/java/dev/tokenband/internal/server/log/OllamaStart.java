package dev.tokenband.internal.server.log;

import dev.tokenband.Placement;
import dev.tokenband.internal.core.result.ServerFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the facts of the last model that Ollama loaded. Ollama has two kinds of runner: one
 * prints llama.cpp's own lines, and Ollama's engine prints only structured ones.
 */
final class OllamaStart implements EngineStart {
  private static final Pattern ENTRY =
      Pattern.compile(
          "time=\\S++ level=(?:INFO|WARN|ERROR|DEBUG|TRACE) source=\\w++\\.go:\\d++ msg=\"?");
  private static final Pattern VERSION =
      Pattern.compile("Listening on \\S+ \\(version ([\\w.+-]{1,40})\\)");
  private static final Pattern RUNNER =
      Pattern.compile("starting (?:runner|llama[ -]server)\" cmd=.* --model ");
  private static final Pattern STARTED = Pattern.compile("llama[ -](?:runner|server) started in");
  private static final Pattern WEIGHTS =
      Pattern.compile(
          "model weights\" (?:device|buffer)=(\\S++) size=\"(\\d{1,6}(?:\\.\\d)?) ([KMG])iB");
  private static final Pattern REQUEST =
      Pattern.compile(
          "load request=\"\\{Operation:commit .*?Parallel:([1-9]\\d{0,5}) .*?FlashAttention:(\\w++)"
              + " KvSize:(\\d{1,9}) KvCacheType:(\\w*+) NumThreads:(\\d{1,6})");
  private static final Pattern FEATURE = Pattern.compile(" CPU\\.0\\.(\\w++)=1\\b");
  private static final Pattern ARCHS =
      Pattern.compile(" CUDA\\.0\\.ARCHS=(\\d{2,5}(?:,\\d{2,5}){0,50})");
  private static final Pattern FAILURE =
      Pattern.compile("(?:error loading llama server|Load failed|llama runner terminated)\"");
  private static final Pattern WARNING =
      Pattern.compile(
          "flash attention enabled but not supported|kv cache type not supported"
              + "|quantized kv cache requested but|requested context size too large"
              + "|model architecture does not currently support parallel|truncating input prompt");

  private @Nullable String version;
  private FoundFacts found = new FoundFacts("ollama");
  private ServerStartLines llamaCpp = new ServerStartLines();
  private final List<String> beforeRunner = new ArrayList<>();
  private boolean ownEngine;
  private boolean ready;
  private @Nullable String failure;

  static boolean opens(LogLine line) {
    return line.text().startsWith("time=") && ENTRY.matcher(line.text()).lookingAt();
  }

  /** Its own lines tell one load from the next. */
  @Override
  public boolean endsBefore(LogLine opener) {
    return false;
  }

  @Override
  public void accept(LogLine line) {
    Matcher entry = ENTRY.matcher(line.text());
    if (entry.lookingAt()) {
      // An excerpt may lack the line that starts the runner, and only Ollama's engine prints this
      // one.
      ownEngine |=
          entry.group().contains(" source=ggml.go:")
              && line.text().startsWith("offload", entry.end());
      acceptEntry(line.text().substring(entry.end()));
    } else if (!ready) {
      llamaCpp.accept(line);
    }
  }

  private void acceptEntry(String message) {
    Matcher match = VERSION.matcher(message);
    if (match.lookingAt()) {
      version = match.group(1);
      forgetLoad();
    } else if (match.usePattern(RUNNER).lookingAt()) {
      forgetLoad();
      ownEngine = message.contains(" --ollama-engine ");
    } else if (match.usePattern(WARNING).lookingAt()) {
      found.warnings.add(quoted(message));
      if (!message.startsWith("truncating") && beforeRunner.size() < 20) {
        beforeRunner.add(quoted(message));
      }
    } else if (match.usePattern(FAILURE).lookingAt()) {
      failure = failure == null ? quoted(message) : failure;
    } else if (match.usePattern(STARTED).lookingAt()) {
      ready = true;
      failure = null;
      beforeRunner.clear();
    } else if (!ready) {
      acceptLoad(message);
    }
  }

  /** Ollama warns of the settings that it drops before it starts the runner. */
  private void forgetLoad() {
    found = new FoundFacts("ollama");
    beforeRunner.forEach(found.warnings::add);
    llamaCpp = new ServerStartLines();
    ready = false;
    failure = null;
  }

  private void acceptLoad(String message) {
    Matcher match = REQUEST.matcher(message);
    if (match.lookingAt()) {
      found.contextPerSlot = Integer.parseInt(match.group(3)) / Integer.parseInt(match.group(1));
      found.flashAttention = ModelLoad.switchState(match.group(2));
      found.cacheType(match.group(4).isEmpty() ? "f16" : match.group(4));
      found.threads = Integer.valueOf(match.group(5));
      found.prove("engine", message);
    } else if (message.startsWith("system ")) {
      List<String> features = FEATURE.matcher(message).results().map(m -> m.group(1)).toList();
      found.cpuFeatures = features.isEmpty() ? null : features;
      if (match.usePattern(ARCHS).find(0)) {
        found.cudaArchs = Stream.of(match.group(1).split(",", -1)).map(Integer::valueOf).toList();
      }
      found.prove("arch", message);
    } else if (ownEngine) {
      // For llama.cpp's runner these lines are only estimates.
      acceptPlacement(message);
    }
  }

  private void acceptPlacement(String message) {
    Matcher match = ModelLoad.OFFLOADED.matcher(message);
    if (match.lookingAt()) {
      int offloaded = Integer.parseInt(match.group(1));
      int total = Integer.parseInt(match.group(2));
      found.layersOffloaded = offloaded;
      found.layersTotal = total;
      found.placement =
          offloaded == 0 ? Placement.CPU : offloaded < total ? Placement.HYBRID : Placement.GPU;
      found.backend = offloaded == 0 ? "CPU" : found.backend;
      found.prove("placement", quoted(message));
    } else if (match.usePattern(WEIGHTS).lookingAt()) {
      String backend = DeviceLines.backendOfBuffer(match.group(1));
      if (backend != null) {
        double mib =
            Double.parseDouble(match.group(2)) * Math.pow(1024, "KMG".indexOf(match.group(3)) - 1);
        found.backend = backend;
        found.gpuMib = Math.rint(mib) + Objects.requireNonNullElse(found.gpuMib, 0.0);
      }
      found.prove("placement", quoted(message));
    }
  }

  private static String quoted(String message) {
    return LogLine.quote(message.replace("\"", ""));
  }

  @Override
  public ServerFacts facts() {
    found.version = version;
    if (!ownEngine) {
      llamaCpp.report(found, List.of());
    }
    // The runner's own error tells more than Ollama's report of it.
    return found.result(
        ready, failure == null ? null : FoundFacts.either(llamaCpp.failure(), failure));
  }
}
