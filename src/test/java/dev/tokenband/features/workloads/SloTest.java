package dev.tokenband.features.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Metric;
import dev.tokenband.Receipt;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.results.report.ConsoleSummary;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.ReadsVerdicts;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.Slow;
import dev.tokenband.testing.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Arrivals and SLOs from the declaration to the verdict. The stand-in plays the faults. */
@ExtendWith(ReadsVerdicts.class)
@Slow
class SloTest {
  @TempDir Path output;

  private Tokenband test() {
    return Tokenband.test("slo")
        .set("tokenband.output", output.toString())
        .context(32)
        .workload(workload -> workload.tokens(8));
  }

  private Tokenband on(StandIn server) {
    server.tokensPerSecond = 200;
    return test().openAiServer(attached -> attached.url(server.url()));
  }

  private Tokenband onRealServer() {
    return test()
        .set("tokenband.binary", RealServer.binary().executable().toString())
        .llamaServer(server -> server.model("synthetic:dense,width=64,layers=1").args("-t 1"));
  }

  private static TestReceipt stored(Receipt receipt) {
    return ResultFiles.read(receipt.path()).receipt();
  }

  private static List<String> verdicts(Receipt receipt) {
    return stored(receipt).verdicts().stream().map(Verdict::message).toList();
  }

  @Test
  @NeedsServer
  void eachRateOfARealServerIsJudgedAndStoredOnItsOwn() {
    Receipt receipt =
        onRealServer()
            .arrivals(arrivals -> arrivals.value(10, 20).windowSeconds(1))
            .expectSlo(slo -> slo.ttftMs(20_000).share(0.5))
            .expectBand(band -> band.metric(Metric.GOODPUT).rate(10).value(9.9, 10.1))
            .expectBand(band -> band.metric(Metric.REQUEST_RATE).rate(20).min(1000))
            .expectBand(band -> band.metric(Metric.LATENCY_MS).rate(20).max(0.001))
            .run();

    assertThat(verdicts(receipt))
        .satisfiesExactly(
            line -> assertThat(line).startsWith("PASS goodput at 32 with 10 requests/s: 10.00"),
            line -> assertThat(line).startsWith("REGRESSION request rate at 32 with 20 requests/s"),
            line -> assertThat(line).startsWith("REGRESSION latency at 32 with 20 requests/s"),
            line -> assertThat(line).startsWith("PASS SLO at 32 with 10 requests/s: 100.0% of"),
            line -> assertThat(line).startsWith("PASS SLO at 32 with 20 requests/s: 100.0% of"));
    assertThat(ConsoleSummary.of(stored(receipt), receipt.path(), true))
        .containsPattern("context +requests/s +runs")
        .containsPattern("TTFT +32 +20 ")
        .containsPattern("objective +PASS SLO at 32 with 20 requests/s");
    assertThat(stored(receipt).schemaVersion()).isEqualTo(2);
    assertThat(receipt.percentileAtRate(Metric.GOODPUT, 32, 20, 50)).hasValue(20);
  }

  @Test
  @NeedsServer
  void aWindowThatEndsBeforeItsFileDoesSaysSo() throws IOException {
    Path file = Files.writeString(output.resolve("rows"), "{\"prompt\":\"a\"}\n".repeat(500));

    Receipt receipt =
        Tokenband.test("slo")
            .set("tokenband.output", output.toString())
            .set("tokenband.binary", RealServer.binary().executable().toString())
            .llamaServer(server -> server.model("synthetic:dense,width=64,layers=1").args("-t 1"))
            .workload(workload -> workload.tokens(8))
            .requests(requests -> requests.file(file.toString()))
            .arrivals(arrivals -> arrivals.value(20).windowSeconds(1))
            .expectSlo(slo -> slo.ttftMs(20_000).share(0.5))
            .expectBand(band -> band.metric(Metric.TTFT_MS).max(20_000))
            .run();

    assertThat(verdicts(receipt))
        .hasSize(2)
        .allSatisfy(
            line -> assertThat(line).containsPattern("(?s)^PASS.*the first 2\\d of the 500 rows"));
  }

  @Test
  void eachLimitCanFailAndOneRequestAtATimeGoesOnUntilItCanPass() {
    try (StandIn server = new StandIn(StandIn.Kind.VLLM)) {
      assertThat(verdicts(on(server).expectSlo(slo -> slo.latencyMs(20_000).share(0.7)).run()))
          .singleElement()
          .asString()
          .startsWith("PASS SLO at 32: 100.0% of 20 requests");
      assertThat(
              verdicts(on(server).expectSlo(slo -> slo.ttftMs(1).tpotMs(0.01).latencyMs(2)).run()))
          .singleElement()
          .asString()
          .startsWith("REGRESSION SLO at 32: 0.0%")
          .contains("3 over TTFT, 3 over TPOT, 3 over latency");
    }
  }

  @Test
  void aTpotLimitThatNoAnswerWasLongEnoughForIsVoid() {
    try (StandIn server = new StandIn(StandIn.Kind.OLLAMA)) {
      server.endOfTextAt = 1;
      Receipt receipt =
          on(server)
              .workload(workload -> workload.tokens(8).naturalStop(true))
              .expectSlo(slo -> slo.tpotMs(20).share(0.5))
              .run();

      assertThat(verdicts(receipt))
          .singleElement()
          .asString()
          .startsWith("VOID SLO at 32: no answer was long enough");
    }
  }

  @Test
  void parallelStreamsAreHeldToItToo() {
    try (StandIn server = new StandIn(StandIn.Kind.VLLM)) {
      Receipt receipt =
          on(server)
              .workload(workload -> workload.tokens(64).repeats(1))
              .concurrency(load -> load.value(2).windowSeconds(1))
              .expectSlo(slo -> slo.latencyMs(10))
              .run();

      assertThat(stored(receipt).series())
          .anyMatch(series -> series.cell().equals(new Cell(Metric.GOODPUT, 32, 2)));
      // A busy machine can leave the window underfilled, but nothing can make it pass.
      assertThat(verdicts(receipt))
          .anyMatch(
              line ->
                  line.matches(
                      "(?s)(REGRESSION SLO at 32 with 2 streams: 0.0%|VOID SLO.*withheld).*"));
    }
  }

  @Test
  void errorsAreMisses() {
    try (StandIn server = new StandIn(StandIn.Kind.VLLM)) {
      server.failsFrom = 25;
      Receipt receipt =
          on(server)
              .arrivals(arrivals -> arrivals.value(40).windowSeconds(1))
              .expectSlo(slo -> slo.ttftMs(20_000))
              .run();

      assertThat(verdicts(receipt))
          .singleElement()
          .asString()
          .startsWith("REGRESSION SLO")
          .contains("failed or timed out", "engine dead");
    }
  }

  @Test
  void anOverloadedServerEndsAsARegressionThatSaysSo() {
    try (StandIn server = new StandIn(StandIn.Kind.VLLM)) {
      server.slots = new Semaphore(1, true);
      Receipt receipt =
          on(server)
              .workload(workload -> workload.tokens(40))
              .arrivals(arrivals -> arrivals.value(40).windowSeconds(1))
              .expectSlo(slo -> slo.ttftMs(1500))
              .run();

      assertThat(verdicts(receipt))
          .singleElement()
          .asString()
          .startsWith("REGRESSION SLO at 32 with 40 requests/s: overloaded")
          .contains("it had no token after 3 s");
    }
  }

  @Test
  @Slow
  void aCapacitySearchGivesTheHighestRateThatHeldAndTheLowestThatDidNot() {
    try (StandIn server = new StandIn(StandIn.Kind.VLLM)) {
      // It serves the first window and breaks in the second, on a machine of any speed.
      server.failsFrom = 45;
      Receipt receipt =
          on(server)
              .arrivals(arrivals -> arrivals.value(20).windowSeconds(1).findCapacity(true))
              .expectSlo(slo -> slo.latencyMs(20_000).share(0.6))
              .expectBand(band -> band.metric(Metric.CAPACITY).value(19, 21))
              .expectBand(band -> band.metric(Metric.CAPACITY).context(32).min(100))
              .run();

      assertThat(verdicts(receipt))
          .satisfiesExactly(
              line -> assertThat(line).startsWith("PASS capacity at 32: 20.00 requests/s"),
              line -> assertThat(line).startsWith("REGRESSION capacity at 32"),
              line ->
                  assertThat(line)
                      .startsWith("PASS SLO at 32: 20 requests/s met")
                      .contains("the lowest rate that missed is 21.8 requests/s", "answered 500"));
    }
  }

  @Test
  void aCapacitySaysHowLittleOfTheFileItRestsOn(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("rows"), "{\"prompt\":\"a river\"}\n".repeat(500));
    try (StandIn server = new StandIn(StandIn.Kind.VLLM)) {
      server.tokensPerSecond = 200;
      server.failsFrom = 45;
      Receipt receipt =
          Tokenband.test("slo")
              .set("tokenband.output", output.toString())
              .openAiServer(attached -> attached.url(server.url()))
              .requests(requests -> requests.file(file.toString()))
              .workload(workload -> workload.tokens(8))
              .arrivals(arrivals -> arrivals.value(20).windowSeconds(1).findCapacity(true))
              .expectSlo(slo -> slo.latencyMs(20_000).share(0.6))
              .run();

      assertThat(verdicts(receipt))
          .singleElement()
          .asString()
          .startsWith("PASS SLO")
          .contains("a window reaches only the first", "of the 500 rows");
    }
  }

  static Stream<Arguments> wrongDeclarations() {
    return Stream.of(
        wrong("has no limit", test -> test.expectSlo(slo -> {})),
        wrong("positive number of milliseconds", test -> test.expectSlo(slo -> slo.ttftMs(0))),
        wrong("share is 95.0", test -> test.expectSlo(slo -> slo.ttftMs(1).share(95))),
        wrong(
            "never be missed",
            test -> test.embeddings(inputs -> {}).expectSlo(slo -> slo.tpotMs(5))),
        wrong(
            "prefillOnce skips the prefill",
            test ->
                test.workload(workload -> workload.tokens(8).prefillOnce(true))
                    .expectSlo(slo -> slo.ttftMs(500))),
        wrong("has no rate", test -> test.arrivals(load -> {})),
        wrong("above 0", test -> test.arrivals(load -> load.value(Double.NaN))),
        wrong("up to 5000", test -> test.arrivals(load -> load.value(1e9))),
        wrong("repeats a rate", test -> test.arrivals(load -> load.value(2, 2))),
        wrong("windowSeconds to 50", test -> test.arrivals(load -> load.value(0.1))),
        wrong("burstiness is 0.0", test -> test.arrivals(load -> load.value(2).burstiness(0))),
        wrong("needs @Requests", test -> test.arrivals(load -> load.replaySpeed(1))),
        wrong("do not apply", test -> test.arrivals(load -> load.value(1).replaySpeed(1))),
        wrong("Add @ExpectSlo", test -> test.arrivals(load -> load.findCapacity(true))),
        wrong(
            "CAPACITY needs", test -> test.expectBand(band -> band.metric(Metric.CAPACITY).min(1))),
        wrong(
            "GOODPUT needs",
            test -> test.expectNoSlowerThan(other -> other.metrics(Metric.GOODPUT))),
        wrong(
            "A band is for rate 3.0",
            test -> test.arrivals(load -> load.value(2)).expectBand(band -> band.min(1).rate(3))));
  }

  private static Arguments wrong(String message, UnaryOperator<Tokenband> declare) {
    return Arguments.of(message, declare);
  }

  @ParameterizedTest
  @MethodSource("wrongDeclarations")
  void aWrongDeclarationIsRefusedBeforeAnythingIsSent(
      String message, UnaryOperator<Tokenband> declare) {
    try (StandIn server = new StandIn(StandIn.Kind.VLLM)) {
      assertThatThrownBy(() -> declare.apply(on(server)).run()).hasMessageContaining(message);
      assertThat(server.requests()).isZero();
    }
  }
}
