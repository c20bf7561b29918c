package dev.tokenband.internal.server.llama;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.host.container.LocalImage;
import dev.tokenband.internal.server.llama.install.BuildMemo;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.TokenbandException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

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

  /**
   * Runs the binary, whatever the cache knows of it, and throws if it is no working llama-server.
   */
  public static void check(ServerBinary binary, Duration limit) {
    var unused =
        ask(binary, new LlamaPlan("", "", ImagePlan.NONE, "", "", List.of(), Map.of(), limit));
  }

  static FlagTable ask(ServerBinary binary, LlamaPlan plan) {
    return read(
        Programs.run(
            List.of(binary.executable().toString(), "--help"),
            LlamaEnvironment.of(binary, plan),
            limit(plan)),
        plan,
        binary.executable().toString(),
        "Name a working llama-server, or a script that passes \"$@\" on to one.");
  }

  static FlagTable ask(LocalImage image, LlamaPlan plan) {
    return read(
        image.ask(List.of("--help"), plan.env(), limit(plan), plan.secrets()),
        plan,
        "The image " + plan.image().name(),
        "Name an image whose entry point is llama-server, and check containerArgs.");
  }

  private static Duration limit(LlamaPlan plan) {
    return plan.startup().compareTo(LIMIT) < 0 ? plan.startup() : LIMIT;
  }

  private static FlagTable read(
      Programs.Result result, LlamaPlan plan, String program, String fix) {
    FlagTable table = new FlagTable(result.output());
    if (isServers(table)) {
      return table;
    }
    String what =
        result.timedOut()
            ? "did not answer --help within " + limit(plan).toSeconds() + " s"
            : "did not list llama-server's flags for --help (exit code " + result.exitCode() + ")";
    throw new TokenbandException(
        "%s %s. %s".formatted(program, what, fix)
            + plan.secrets()
                .mask(result.output())
                .lines()
                .limit(QUOTED_LINES)
                .map(line -> "\n  " + TextTable.oneLine(line))
                .collect(joining()));
  }
}
