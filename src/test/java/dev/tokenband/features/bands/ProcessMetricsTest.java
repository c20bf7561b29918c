package dev.tokenband.features.bands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tokenband.Metric;
import dev.tokenband.Receipt;
import dev.tokenband.Tokenband;
import dev.tokenband.TokenbandAssertions;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.host.telemetry.FakeRapl;
import dev.tokenband.testing.NeedsServer;
import dev.tokenband.testing.ReadsVerdicts;
import dev.tokenband.testing.RealServer;
import dev.tokenband.testing.Scripts;
import dev.tokenband.testing.Zoo;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Startup, memory growth, idle CPU and energy on the real server. The power sensor is a fake. */
@NeedsServer
@Tag("zoo")
@ExtendWith(ReadsVerdicts.class)
class ProcessMetricsTest {
  @TempDir Path output;
  @TempDir Path powercap;
  private FakeRapl rapl;

  @BeforeEach
  void hideTheRealSensor() {
    rapl = new FakeRapl(powercap);
  }

  @AfterEach
  void restoreIt() throws InterruptedException {
    rapl.close();
  }

  private Tokenband server(String... env) {
    return Tokenband.test("process")
        .set("tokenband.output", output.toString())
        .set("tokenband.binary", RealServer.binary().executable().toString())
        .llamaServer(s -> s.model("synthetic:dense,width=64,layers=4").args("-t 1").env(env))
        .context(32)
        .workload(w -> w.tokens(32));
  }

  private static String miss(Tokenband test) {
    Receipt receipt = test.run();
    return catchThrowableOfType(
            AssertionError.class, () -> TokenbandAssertions.assertThat(receipt).passed())
        .getMessage();
  }

  private static Receipt pass(Tokenband test) {
    Receipt receipt = test.run();
    TokenbandAssertions.assertThat(receipt).passed();
    return receipt;
  }

  private static Tokenband atMost(Tokenband test, Metric metric, double max) {
    return test.expectBand(band -> band.metric(metric).max(max));
  }

  private Tokenband banded(double startupMs, String... env) {
    Tokenband test = atMost(server(env), Metric.STARTUP_MS, startupMs);
    return atMost(atMost(test, Metric.RSS_GROWTH_MIB, 20), Metric.IDLE_CPU, 0.05);
  }

  @Test
  void aHealthyServerKeepsItsBands() {
    rapl.draw(100);
    pass(atMost(banded(60_000), Metric.JOULES_PER_TOKEN, 100));
  }

  @Test
  void eachPlantBreaksItsBand() {
    assertThat(miss(banded(999, Zoo.SLOW_START.env(1)))).startsWith("REGRESSION startup: ");
    assertThat(miss(banded(60_000, Zoo.LEAK.env(30))))
        .matches("(?s)REGRESSION RSS growth at 32: 9\\d\\.\\d\\d MiB.*");
    assertThat(miss(banded(60_000, Zoo.IDLE_CPU.env(1)))).startsWith("REGRESSION idle CPU: ");
  }

  @Test
  void energyAboveItsBandFails() {
    rapl.draw(1_000_000);
    assertThat(miss(atMost(server(Zoo.UNIFORM.env(9)), Metric.JOULES_PER_TOKEN, 1)))
        .startsWith("REGRESSION energy at 32: ")
        .contains("J/token", "CPU packages");
  }

  @Test
  void energyWithoutASensorIsVoid() {
    Metric energy = Metric.JOULES_PER_TOKEN;
    for (Tokenband test :
        List.of(
            atMost(server(), energy, 100),
            server().expectNoSlowerThan(c -> c.args("-t 1").metrics(energy)))) {
      Receipt receipt = test.run();
      assertThatThrownBy(() -> TokenbandAssertions.assertThat(receipt).passed())
          .hasMessageStartingWith("VOID energy at 32: no sensor counts the CPU's energy");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "SLOW_START, 1.5, STARTUP_MS",
    "LEAK, 30, RSS_GROWTH_MIB",
    "IDLE_CPU, 1, IDLE_CPU",
    "UNIFORM, 9, JOULES_PER_TOKEN"
  })
  void aComparisonCatchesEachPlant(Zoo kind, double size, Metric metric) {
    rapl.draw(100);
    assertThat(
            miss(
                server(kind.env(size))
                    .expectNoSlowerThan(c -> c.env().metrics(metric).detect(0.5))))
        .startsWith("REGRESSION " + new Cell(metric, 32, 1).describe() + ": ");
  }

  @Test
  void anUnchangedServerPassesAComparisonOfAllFour() {
    rapl.draw(100);
    Metric[] all =
        Set.of(Metric.STARTUP_MS, Metric.RSS_GROWTH_MIB, Metric.IDLE_CPU, Metric.JOULES_PER_TOKEN)
            .toArray(Metric[]::new);
    pass(
        server()
            .workload(w -> w.tokens(128))
            .expectNoSlowerThan(c -> c.args("-t 1").metrics(all).detect(0.9)));
  }

  @Test
  void aBaselineNearZeroPassesNoiseAndCatchesALeakAndASpin() {
    UnaryOperator<Tokenband> judged =
        test ->
            test.expectBaseline(
                b ->
                    b.file(output.resolve("baselines.json").toString())
                        .metrics(Metric.RSS_GROWTH_MIB, Metric.IDLE_CPU));
    pass(judged.apply(server()).set("tokenband.record", "true"));
    pass(judged.apply(server()));
    assertThat(miss(judged.apply(server(Zoo.LEAK.env(30))))).startsWith("REGRESSION RSS growth");
    assertThat(miss(judged.apply(server(Zoo.IDLE_CPU.env(1))))).startsWith("REGRESSION idle CPU");
  }

  /** The wrapper plants a leak unless it is given -b 64. */
  @Test
  void aSweepFindsTheFlagsThatDoNotLeak() {
    Path binary =
        Scripts.wrapper(
            output,
            "case \"$*\" in *'-b 64'*) ;; *) export %s ;; esac\nexec \"$real\" \"$@\""
                .formatted(String.join(" ", Zoo.LEAK.env(30))));
    Tokenband test =
        server()
            .set("tokenband.binary", binary.toString())
            .sweep(s -> s.value(Tokenband.stage("-b 64")).metric(Metric.RSS_GROWTH_MIB));
    assertThat(pass(test).winningFlags().orElseThrow()).contains("-b 64");
  }
}
