package dev.tokenband.internal.frontend.cli;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.judge.SetupJudge;
import dev.tokenband.internal.core.result.EngineFacts;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.server.log.LogReader;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows what a start-up log proves. */
@Command(
    name = "inspect",
    description = "Show what a server's start-up log proves. Exits 1 if it shows a failure.")
final class InspectCommand extends Subcommand {
  private static final String UNKNOWN = "unknown";

  @Parameters(
      paramLabel = "LOG",
      description = "The output of llama-server, ik_llama.cpp, vLLM, SGLang or Ollama.")
  private String log = "";

  @Option(
      names = "--json",
      description = "Print the facts as JSON, with null for what is not shown.")
  private boolean json;

  @Override
  public Integer call() {
    ServerFacts facts = LogReader.read(UserPaths.of("LOG", log));
    if (facts.equals(ServerFacts.UNKNOWN)) {
      throw new TokenbandException(
          log
              + " has no line of a start-up of llama-server, vLLM, SGLang or Ollama. Check the path, and capture both stdout and stderr, as with 2>&1.");
    }
    out().print(json ? Json.pretty(facts) : table(facts) + notes(facts));
    out().flush();
    return facts.failure() == null ? Main.FINE : Main.FINDING;
  }

  private static String table(ServerFacts facts) {
    String type = facts.draftType() == null ? "" : " (" + facts.draftType() + ")";
    TextTable table = new TextTable();
    EngineFacts engine = facts.engine();
    if (engine == null) {
      table.row("build", shown(facts.build()));
    } else {
      table
          .row("engine", engine.name())
          .row("version", shown(engine.version()))
          .row("attention back end", shown(engine.attentionBackend()))
          .row("CUDA graphs", shown(engine.cudaGraphs()))
          .row("prefix caching", shown(engine.prefixCaching()))
          .row("quantization", shown(engine.quantization()))
          .row("KV cache tokens", shown(engine.kvCacheTokens()))
          .row("CPU offload GiB", shown(engine.cpuOffloadGib()))
          .row("kernel fallbacks", shown(engine.kernelFallbacks()));
    }
    return table
        .row("back end", shown(facts.backend()))
        .row("CUDA archs", shown(facts.cudaArchs()))
        .row("CPU features", shown(facts.cpuFeatures()))
        .row("placement", SetupJudge.describePlacement(facts))
        .row("draft head", facts.draftState() + type)
        .row("flash attention", shown(facts.flashAttention()))
        .row("KV cache types", shown(facts.keyCacheType()) + ", " + shown(facts.valueCacheType()))
        .row("threads", shown(facts.threads()))
        .row("context per slot", shown(facts.contextPerSlot()))
        .row("ready", shown(facts.ready()))
        .row("failure", Objects.requireNonNullElse(facts.failure(), "none shown"))
        .render("");
  }

  private static String notes(ServerFacts facts) {
    TextTable lines = new TextTable();
    facts.proof().forEach((topic, proof) -> proof.forEach(line -> lines.row(topic, line)));
    facts.warnings().forEach(line -> lines.row("warning", line));
    String quoted = lines.render("  ");
    String notes = quoted.isEmpty() ? "" : "\nFrom the log:\n" + quoted;
    return facts.shownReady() && facts.placement() == null && facts.engine() == null
        ? notes + "\nRecent builds hide most proof by default. Start the server with -lv 4.\n"
        : notes;
  }

  private static String shown(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.isEmpty() ? "none" : items.stream().map(String::valueOf).collect(joining(", "));
    }
    if (value instanceof Boolean yes) {
      return yes ? "yes" : "no";
    }
    return Objects.toString(value, UNKNOWN);
  }
}
