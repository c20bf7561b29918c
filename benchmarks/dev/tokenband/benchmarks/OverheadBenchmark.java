package dev.tokenband.benchmarks;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Context;
import dev.tokenband.DraftHead;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectDraftHead;
import dev.tokenband.LlamaServer;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.testing.OtherJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * What Tokenband costs beyond the server's own load, prefill and decode time, on a default JVM: at
 * most 0.3 s plus 3% for each test, and 1.5 s once for each JVM, with the report included.
 */
class OverheadBenchmark {
  private static final int ROUNDS = 5;
  private static final double SECONDS_A_TEST = 0.3;
  private static final double SHARE_OF_SERVER_TIME = 0.03;
  private static final double SECONDS_A_JVM = 1.5;
  private static final String WHOLE_RUN = "wholeRun";
  private static final Pattern WALL = Pattern.compile("wall (\\w+)\\S* SUCCESSFUL (\\S+)");
  private static final Pattern LISTENING =
      Pattern.compile("(?m)^(\\d+)\\.(\\d+\\.\\d+)\\.\\d+ I .*listening on");

  @LlamaServer(release = "9222", args = "-t 1")
  @ExpectDraftHead(DraftHead.REFUSED)
  @ExpectBand(min = 1)
  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  static class Suite {
    @Test
    @Order(1)
    @Context(512)
    void firstInJvm() {}

    @Test
    @Order(2)
    @Context(512)
    void laterInJvm() {}

    @Test
    @Order(3)
    @Context(2048)
    void laterAt2K() {}
  }

  /** Runs the suite, and prints the wall time of each test and of the whole run with its report. */
  static final class Round implements TestExecutionListener {
    private final Map<TestIdentifier, Long> started = new HashMap<>();

    public static void main(String[] args) {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(DiscoverySelectors.selectClass(Suite.class))
                  .configurationParameter("tokenband.output", args[0])
                  .build(),
              new Round());
    }

    @Override
    public void executionStarted(TestIdentifier test) {
      started.put(test, System.nanoTime());
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      double seconds = Numbers.secondsSince(requireNonNull(started.get(test)));
      if (test.isTest() || test.getUniqueId().equals("[engine:junit-jupiter]")) {
        String name = test.isTest() ? test.getDisplayName() : WHOLE_RUN;
        System.out.println("wall " + name + " " + result.getStatus() + " " + seconds);
      }
    }
  }

  /** Seconds that one test took: the server's own, and all the rest. */
  private record Cost(double server, double overhead) {}

  /** What one new JVM paid for its later tests, and what it paid only once. */
  private record JvmCosts(Cost at512, Cost at2K, double once) {}

  @Test
  void meetsItsTargetsOnADefaultJvm(@TempDir Path output) throws IOException {
    // The first round installs the server and fills the caches.
    var unused = runRound(output);
    List<JvmCosts> rounds = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      rounds.add(runRound(output));
    }

    TextTable table = new TextTable().row("cost", "server s", "overhead s", "allowed s");
    List<Boolean> met =
        List.of(
            judge(
                table,
                "a test at 512",
                rounds.stream().map(JvmCosts::at512).toList(),
                SECONDS_A_TEST),
            judge(
                table,
                "a test at 2048",
                rounds.stream().map(JvmCosts::at2K).toList(),
                SECONDS_A_TEST),
            judge(
                table,
                "once a JVM",
                rounds.stream().map(jvm -> new Cost(0, jvm.once())).toList(),
                SECONDS_A_JVM));
    System.out.print(table.render(""));

    assertThat(met).as(table.render("")).containsOnly(true);
  }

  /** Adds the medians to the table, and returns whether they are within the target. */
  private static boolean judge(
      TextTable table, String name, List<Cost> costs, double fixedSeconds) {
    double server = Samples.median(costs.stream().map(Cost::server).toList());
    double overhead = Samples.median(costs.stream().map(Cost::overhead).toList());
    double allowed = fixedSeconds + SHARE_OF_SERVER_TIME * server;
    table.row(
        name, Numbers.fixed(server, 2), Numbers.fixed(overhead, 2), Numbers.fixed(allowed, 2));
    return overhead <= allowed;
  }

  private static JvmCosts runRound(Path output) throws IOException {
    List<String> command = new ArrayList<>(OtherJvm.command(Round.class));
    command.add(output.toString());
    String printed = Programs.run(command, Duration.ofMinutes(10)).output();
    Map<String, Double> walls = new HashMap<>();
    WALL.matcher(printed)
        .results()
        .forEach(wall -> walls.put(wall.group(1), Double.valueOf(wall.group(2))));
    assertThat(walls)
        .as(printed)
        .containsOnlyKeys(WHOLE_RUN, "firstInJvm", "laterInJvm", "laterAt2K");

    double outsideTests = requireNonNull(walls.remove(WHOLE_RUN));
    Map<String, Cost> costs = new HashMap<>();
    for (Map.Entry<String, Double> wall : walls.entrySet()) {
      double server =
          serversOwnSeconds(output.resolve(Suite.class.getName()).resolve(wall.getKey()));
      costs.put(wall.getKey(), new Cost(server, wall.getValue() - server));
      outsideTests -= wall.getValue();
    }
    // The first two tests do the same work, so their difference is the cost of being first.
    Cost later = requireNonNull(costs.get("laterInJvm"));
    double beingFirst = requireNonNull(costs.get("firstInJvm")).overhead() - later.overhead();
    return new JvmCosts(later, requireNonNull(costs.get("laterAt2K")), beingFirst + outsideTests);
  }

  /** By the server's own clock: the stamp on its ready line, and the timings of every request. */
  private static double serversOwnSeconds(Path folder) throws IOException {
    MatchResult ready =
        LISTENING
            .matcher(Files.readString(folder.resolve("server.log")))
            .results()
            .findFirst()
            .orElseThrow();
    double seconds = 60 * Integer.parseInt(ready.group(1)) + Double.parseDouble(ready.group(2));
    for (String line : Files.readAllLines(folder.resolve("inner-rows.jsonl"))) {
      JsonNode timings = Json.MAPPER.readTree(line).get("server");
      seconds +=
          (timings.get("prefill_ms").asDouble() + timings.get("decode_ms").asDouble()) / 1000;
    }
    return seconds;
  }
}
