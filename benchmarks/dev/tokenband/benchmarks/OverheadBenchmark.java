package dev.tokenband.benchmarks;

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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * What a test costs beyond the server's own load, prefill and decode time: at most 0.5 s plus 3%.
 * Each round is a new JVM, so its first test also pays for loading Tokenband and its libraries.
 */
class OverheadBenchmark {
  private static final int ROUNDS = 5;
  private static final String DEFAULT_JVM = "-XX:+TieredCompilation";
  private static final String AFTER_TESTS = "after the tests ";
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

  /** Runs the suite, and prints each test's wall time as JUnit sees it. */
  static final class Round implements TestExecutionListener {
    private long started;
    private long lastTestEnded;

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
      started = System.nanoTime();
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      if (test.isTest()) {
        lastTestEnded = System.nanoTime();
        System.out.println(
            "wall "
                + test.getDisplayName()
                + " "
                + result.getStatus()
                + " "
                + (lastTestEnded - started) / 1e9);
      } else if (test.getUniqueId().equals("[engine:junit-jupiter]")) {
        System.out.println(AFTER_TESTS + Numbers.secondsSince(lastTestEnded));
      }
    }
  }

  /** The first option is the one in the manual's pom. The second changes nothing. */
  @ParameterizedTest
  @ValueSource(strings = {OtherJvm.QUICK_START, DEFAULT_JVM})
  void costsAtMostHalfASecondPlusThreePercent(String jvmOption, @TempDir Path output)
      throws IOException {
    Map<String, List<Double>> server = new LinkedHashMap<>();
    Map<String, List<Double>> overhead = new LinkedHashMap<>();
    List<Double> reports = new ArrayList<>();
    // Round 0 installs the server and fills the caches.
    for (int round = 0; round <= ROUNDS; round++) {
      List<String> command = new ArrayList<>(OtherJvm.command(Round.class, jvmOption));
      command.add(output.toString());
      String printed = Programs.run(command, Duration.ofMinutes(10)).output();
      List<MatchResult> walls =
          Pattern.compile("wall (\\w+)\\(\\) SUCCESSFUL (\\S+)")
              .matcher(printed)
              .results()
              .toList();
      assertThat(walls).as(printed).hasSize(3);
      reports.add(
          Double.valueOf(printed.split(AFTER_TESTS, -1)[1].lines().findFirst().orElseThrow()));
      for (MatchResult wall : round == 0 ? List.<MatchResult>of() : walls) {
        double own =
            serversOwnSeconds(output.resolve(Suite.class.getName()).resolve(wall.group(1)));
        server.computeIfAbsent(wall.group(1), key -> new ArrayList<>()).add(own);
        overhead
            .computeIfAbsent(wall.group(1), key -> new ArrayList<>())
            .add(Double.parseDouble(wall.group(2)) - own);
      }
    }

    TextTable table = new TextTable().row("test", "server s", "overhead s", "allowed s");
    Map<String, Double> excess = new LinkedHashMap<>();
    server.forEach(
        (test, seconds) -> {
          double allowed = 0.5 + 0.03 * Samples.median(seconds);
          double spent = Samples.median(overhead.get(test));
          table.row(
              test,
              Numbers.fixed(Samples.median(seconds), 2),
              Numbers.fixed(spent, 2),
              Numbers.fixed(allowed, 2));
          excess.put(test, spent - allowed);
        });
    System.out.print(jvmOption + "\n" + table.render(""));
    System.out.println(
        "The report, once after the last test: "
            + Numbers.fixed(Samples.median(reports), 2)
            + " s");

    assertThat(excess).allSatisfy((test, seconds) -> assertThat(seconds).as(test).isNotPositive());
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
