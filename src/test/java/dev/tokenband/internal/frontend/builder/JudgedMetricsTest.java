package dev.tokenband.internal.frontend.builder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Metric;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.run.cause.CauseCheck;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.run.threshold.WarningCheck;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class JudgedMetricsTest {
  private static final List<String> CHECKS = List.of("band", "baseline", "sweep", "comparison");

  private static Tokenband test(String scenario, String load) {
    Tokenband test = Tokenband.test("a").llamaServer(server -> {});
    switch (scenario) {
      case "chat" -> test.conversation(chat -> {});
      case "file" -> test.requests(requests -> requests.file("fixtures/requests/chat.jsonl"));
      case "embeddings" -> test.embeddings(embeddings -> {});
      default -> {}
    }
    return switch (load) {
      case "streams" -> test.concurrency(streams -> streams.value(2));
      case "arrivals" -> test.arrivals(arrivals -> arrivals.value(2));
      default -> test;
    };
  }

  private static Tokenband judging(Tokenband test, String check, Metric metric) {
    return switch (check) {
      case "band" -> test.expectBand(band -> band.metric(metric).min(1));
      case "baseline" -> test.expectBaseline(baseline -> baseline.metrics(metric));
      case "sweep" -> test.sweep(sweep -> sweep.metric(metric).value(Tokenband.stage("-t 1")));
      default -> test.expectFasterThan(reference -> reference.by(0.1).metrics(metric));
    };
  }

  private static TestDefinition define(Tokenband test) {
    return new DefinitionReader(test.declaration(), Settings.from(Map.of()), Placeholders.none())
        .read(secrets -> new TestIdentity("a", "", Path.of("unused"), ""), false);
  }

  private static <T> Stream<T> checksOf(Tokenband test, Class<T> kind) {
    return define(test).checks().stream().filter(kind::isInstance).map(kind::cast);
  }

  static Stream<Arguments> traffic() {
    return Stream.of("filler", "chat", "file", "embeddings")
        .flatMap(
            scenario ->
                Stream.of("single", "streams", "arrivals")
                    .map(load -> Arguments.of(scenario, load)));
  }

  @ParameterizedTest
  @MethodSource("traffic")
  void everyMetricOfEveryCheckIsMeasuredOrRefusedByName(String scenario, String load) {
    int accepted = 0;
    for (String check : CHECKS) {
      for (Metric metric : Metric.values()) {
        TestDefinition definition;
        try {
          definition = define(judging(test(scenario, load), check, metric));
        } catch (TokenbandException refusal) {
          assertThat(refusal).hasMessageContaining(metric.name());
          continue;
        }
        accepted++;
        assertThat(definition.traffic().asFixedWork().experimentsFor(List.of(metric)))
            .as("%s on %s", check, metric)
            .flatMap(Experiment::metrics)
            .contains(metric);
      }
    }
    // Latency, TTFT and the six figures of the process exist under all traffic.
    assertThat(accepted).isGreaterThanOrEqualTo(8 * CHECKS.size());
  }

  @ParameterizedTest
  @CsvSource({"chat", "file"})
  void prefillAmongOtherStreamsIsRefusedAlsoBesideAMetricThatExists(String scenario) {
    Tokenband test =
        test(scenario, "streams")
            .expectNoSlowerThan(reference -> reference.metrics(Metric.DECODE, Metric.PREFILL));

    assertThatThrownBy(() -> define(test))
        .hasMessageContaining("Judge TTFT_MS in place of PREFILL, or remove @Concurrency");
  }

  @ParameterizedTest
  @CsvSource({
    "DECODE, 95, 5",
    "PREFILL, 99.9, 0.1",
    "DECODE, 5, 5",
    "DECODE, 50, 50",
    "ITL_MS, 95, 95",
    "IDLE_CPU, 95, NaN",
    "STARTUP_MS, 95, NaN"
  })
  void aComparedPercentileIsThatOfTheSlowRequests(Metric metric, double given, double compared) {
    Tokenband test =
        test("filler", "single")
            .expectNoSlowerThan(reference -> reference.metrics(metric).percentile(given));

    assertThat(checksOf(test, CauseCheck.class))
        .map(check -> check.plan().questions().get(metric).percentile())
        .containsExactly(compared);
  }

  @ParameterizedTest
  @CsvSource({"filler, GOODPUT LATENCY_MS DECODE", "embeddings, GOODPUT LATENCY_MS"})
  void arrivalsAddToWhatAComparisonJudges(String scenario, String judged) {
    Tokenband test = test(scenario, "arrivals").expectNoSlowerThan(reference -> {});

    assertThat(checksOf(test, CauseCheck.class))
        .flatMap(check -> check.plan().questions().keySet())
        .map(Metric::name)
        .containsExactly(judged.split(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "streams, TPOT_MS, true",
    "streams, ITL_MS, true",
    "streams, DECODE, false",
    "arrivals, DECODE, true",
    "single, TPOT_MS, false"
  })
  void aPaceThatQueueingWouldImproveIsJudgedWithTheWait(
      String load, Metric metric, boolean guarded) {
    Tokenband test =
        test("filler", load).expectFasterThan(reference -> reference.by(0.2).metrics(metric));

    assertThat(checksOf(test, CauseCheck.class))
        .map(check -> check.plan().questions().containsKey(Metric.TTFT_MS))
        .containsExactly(guarded);
  }

  @Test
  void arrivingInputsHaveNoPrefillRateSinceItWouldBeTheOfferedLoad() {
    assertThat(define(test("embeddings", "arrivals")).traffic().experiments())
        .flatMap(Experiment::metrics)
        .contains(Metric.LATENCY_MS)
        .doesNotContain(Metric.PREFILL);
  }

  @ParameterizedTest
  @CsvSource({"{}, DECODE", "'{\"json_schema\": {\"type\": \"boolean\"}}', TTFT_MS"})
  void anAnswerThatMayEndAtOnceNeedsNoDecodeRate(String request, Metric required) {
    Tokenband test = test("filler", "single").workload(workload -> workload.request(request));
    List<Experiment> experiments = define(test).traffic().experiments();

    // A band's test is VOID without an experiment's first figure, whichever figure it judges.
    assertThat(experiments.get(experiments.size() - 1).metrics()).startsWith(required);
  }

  @Test
  void aLowerEdgeOnTheFastEndOfARateIsRefused() {
    Tokenband sound =
        test("filler", "streams")
            .expectBand(band -> band.percentile(5).min(30))
            .expectBand(band -> band.percentile(99).max(90))
            .expectBand(band -> band.metric(Metric.ITL_MS).percentile(95).value(1, 50));
    Tokenband fastEnd = test("filler", "streams").expectBand(band -> band.percentile(95).min(30));

    assertThat(checksOf(sound, WarningCheck.class)).isEmpty();
    assertThatThrownBy(() -> checksOf(fastEnd, WarningCheck.class))
        .hasMessageEndingWith("For the slow tail, give percentile = 5.");
  }
}
