package dev.tokenband.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.openai.ServerHandles;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.testing.ChildJvm;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/**
 * Tokenband, GuideLLM and AIPerf in turn on one server under one load. The server has CPU 1 and the
 * client CPU 0, whose busy time counts as the client's. Name the peers with {@code -Dguidellm} and
 * {@code -Daiperf} if they are not on PATH.
 */
class PeersBenchmark {
  private static final Path FOLDER = Path.of("target", "benchmarks", "peers").toAbsolutePath();
  private static final List<Metric> METRICS =
      List.of(Metric.TTFT_MS, Metric.TPOT_MS, Metric.AGGREGATE_DECODE);
  private static final Path SERVER_LOG = FOLDER.resolve("server.log");
  private static final Pattern DECODING =
      Pattern.compile("(?<!prompt) eval time = +([\\d.]+) ms / +" + LoadClient.TOKENS + " tokens");

  /** The lists hold the same requests by other clocks. A stand-in logs none. */
  private record Round(
      Map<Metric, Double> figures,
      List<Double> relayedTtfts,
      List<Double> loggedTpots,
      double cpuSeconds,
      double seconds) {}

  /** Prints its address, and serves until its input closes. */
  public static final class KnownPace {
    private KnownPace() {}

    public static void main(String[] arguments) throws IOException {
      try (StandIn server = new StandIn(StandIn.Kind.VLLM)) {
        server.tokensPerSecond = 100;
        server.prefillMillis = 200;
        System.out.println(server.url());
        System.in.readAllBytes();
      }
    }
  }

  /** Its pace does not move with the machine's, so what differs is the clients' doing. */
  @Test
  void onAStandIn() throws IOException {
    Process server =
        new ChildJvm(Disk.createFolder(FOLDER))
            .through("taskset", "-c", "1")
            .start(KnownPace.class);
    try {
      compare(server.inputReader().readLine(), StandIn.MODEL, 1);
    } finally {
      server.destroy();
    }
  }

  @Test
  void onTheRealServer() throws IOException {
    List<String> command = new ArrayList<>(List.of("taskset", "-c", "1"));
    command.addAll(
        List.of(
            RealServer.binary().executable().toString(),
            "-m",
            RealServer.model("synthetic:dense").toString()));
    command.addAll(
        List.of(
            "-a m -t 1 -np 4 -c 2048 --cache-ram 0 --no-cache-prompt --temp 0 --port {port}"
                .split(" ")));
    Disk.createFolder(FOLDER);
    try (ServerHandle server = ServerHandles.launch(command, SERVER_LOG)) {
      compare(
          server.server().endpoint().base().toString(),
          "m",
          Integer.getInteger("benchmark.trials", 3));
    }
  }

  private static void compare(String url, String model, int rounds) throws IOException {
    Map<LoadClient, List<Round>> taken = new EnumMap<>(LoadClient.class);
    try (TimingRelay relay = new TimingRelay(url)) {
      for (int round = 0; round < rounds; round++) {
        for (LoadClient client : LoadClient.values()) {
          taken.computeIfAbsent(client, first -> new ArrayList<>()).add(run(client, relay, model));
        }
      }
    }
    TextTable table =
        new TextTable()
            .row(
                "client",
                "TTFT ms",
                "on the wire",
                "TPOT ms",
                "in the log",
                "tok/s",
                "CPU s",
                "time s");
    taken.forEach(
        (client, all) ->
            all.forEach(
                round ->
                    table.row(
                        client.name(),
                        Numbers.fixed(round.figures.get(Metric.TTFT_MS), 1),
                        Numbers.fixed(Samples.median(round.relayedTtfts), 1),
                        Numbers.fixed(round.figures.get(Metric.TPOT_MS), 2),
                        round.loggedTpots.isEmpty()
                            ? ""
                            : Numbers.fixed(Samples.median(round.loggedTpots), 2),
                        Numbers.fixed(round.figures.get(Metric.AGGREGATE_DECODE), 1),
                        Numbers.fixed(round.cpuSeconds, 1),
                        Numbers.fixed(round.seconds, 1))));
    System.out.println(table.render(""));

    List<Round> ours = taken.remove(LoadClient.TOKENBAND);
    SoftAssertions targets = new SoftAssertions();
    taken.forEach(
        (peer, theirs) -> {
          // Throughput is only printed: the peers count the time to fill and drain, and we do not.
          for (Metric metric : List.of(Metric.TTFT_MS, Metric.TPOT_MS)) {
            targets
                .assertThat(median(ours, round -> round.figures.get(metric)))
                .as("%s against %s", metric, peer)
                .isCloseTo(median(theirs, round -> round.figures.get(metric)), withinPercentage(3));
          }
          targets
              .assertThat(median(ours, Round::cpuSeconds))
              .as("CPU time against %s", peer)
              .isLessThanOrEqualTo(median(theirs, Round::cpuSeconds) / 3);
        });
    targets.assertAll();
  }

  private static Round run(LoadClient client, TimingRelay relay, String model) throws IOException {
    Path folder = FOLDER.resolve(client.name());
    Disk.deleteTree(folder);
    String command = client.command(Disk.createFolder(folder), relay.url(), model);
    int loggedBefore = loggedTpots().size();
    double busyBefore = busySeconds();
    long began = System.nanoTime();
    Programs.Result result =
        Programs.run(
            List.of("taskset", "-c", "0", "sh", "-c", "cd \"$0\" && " + command, folder.toString()),
            Duration.ofMinutes(5));
    double seconds = Numbers.secondsSince(began);
    double cpuSeconds = busySeconds() - busyBefore;
    assertThat(result.succeeded()).as(result.output()).isTrue();
    ResultFile.Row row =
        ResultFiles.read(client.result(folder)).rows().stream()
            .filter(each -> each.figures().keySet().containsAll(METRICS))
            .findFirst()
            .orElseThrow(() -> new AssertionError(result.output()));
    return new Round(
        row.figures(),
        relay.takeTtfts(),
        loggedTpots().stream().skip(loggedBefore).toList(),
        cpuSeconds,
        seconds);
  }

  private static List<Double> loggedTpots() throws IOException {
    return DECODING
        .matcher(Files.exists(SERVER_LOG) ? Files.readString(SERVER_LOG, ISO_8859_1) : "")
        .results()
        .map(match -> Double.parseDouble(match.group(1)) / (LoadClient.TOKENS - 1))
        .toList();
  }

  /** The peers fork workers that nobody waits for, so their own CPU times would fall short. */
  private static double busySeconds() throws IOException {
    String[] ticks = Files.readAllLines(Path.of("/proc/stat")).get(1).split(" +", -1);
    return Arrays.stream(ticks, 1, 4).mapToLong(Long::parseLong).sum() / 100.0;
  }

  private static double median(List<Round> rounds, ToDoubleFunction<Round> figure) {
    return Samples.median(rounds.stream().map(figure::applyAsDouble).toList());
  }
}
