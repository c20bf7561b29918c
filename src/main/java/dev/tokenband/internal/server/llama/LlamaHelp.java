package dev.tokenband.internal.server.llama;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.server.llama.install.BuildMemo;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.TokenbandException;
import java.time.Duration;
import java.util.List;

/**
 * Asks a binary for its flags. The answer is cached, because a GPU build starts its driver first.
 */
public final class LlamaHelp {
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final int QUOTED_LINES = 5;

  private LlamaHelp() {}

  public static FlagTable of(ServerBinary binary, LlamaPlan plan, BuildMemo memo) {
    return memo.recallOrLearn(
        "flags", FlagTable.class, LlamaHelp::isServers, () -> ask(binary, plan));
  }

  private static boolean isServers(FlagTable table) {
    return table.has("--host") && table.has("--model");
  }

  /** Runs the binary, whatever the cache knows of it. */
  public static FlagTable ask(ServerBinary binary, LlamaPlan plan) {
    Duration limit = plan.startup().compareTo(LIMIT) < 0 ? plan.startup() : LIMIT;
    Programs.Result result =
        Programs.run(
            List.of(binary.executable().toString(), "--help"),
            LlamaEnvironment.of(binary, plan),
            limit);
    FlagTable table = new FlagTable(result.output());
    if (isServers(table)) {
      return table;
    }
    String what =
        result.timedOut()
            ? "did not answer --help within " + limit.toSeconds() + " s"
            : "did not list llama-server's flags for --help (exit code " + result.exitCode() + ")";
    throw new TokenbandException(
        "%s %s. Name a working llama-server, or a script that passes \"$@\" on to one."
                .formatted(binary.executable(), what)
            + plan.secrets()
                .mask(result.output())
                .lines()
                .limit(QUOTED_LINES)
                .map(line -> "\n  " + TextTable.oneLine(line))
                .collect(joining()));
  }
}
