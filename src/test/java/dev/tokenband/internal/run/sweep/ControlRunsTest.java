package dev.tokenband.internal.run.sweep;

import static dev.tokenband.internal.run.sweep.SimulatedTrials.outcomes;
import static dev.tokenband.internal.run.sweep.SimulatedTrials.speeds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tokenband.internal.core.result.Outcome;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ControlRunsTest {
  /** The reference's speeds: once -ub 1024 has run, VRAM stays full and everything runs at half. */
  @Test
  void noticesWhatTheReferenceSweepMissed() {
    ToDoubleFunction<String> sound =
        speeds("-ub 1024", 12.60, "-ub 256", 26.64, "-t 4", 26.89, "-t 6", 24.98);
    SimulatedTrials lab = new SimulatedTrials(sound);
    BooleanSupplier spoilt =
        () -> lab.starts.stream().anyMatch(flags -> flags.contains("-ub 1024"));
    lab.speed = flags -> spoilt.getAsBoolean() ? 12.97 : sound.applyAsDouble(flags);
    lab.vramMib = flags -> spoilt.getAsBoolean() ? 12_022 : 5006;

    SweepResult result = lab.sweep("-t 6", "-t 4", "-ub 256|-ub 1024", "-ctk q8_0", "--no-mmap");

    assertThat(result.verdict().message())
        .startsWith("VOID sweep: the machine changed at row 7")
        .contains("26.89 tok/s, then 12.97", "VRAM rose from 5006 to 12022 MiB");
    assertThat(result.record().voidFromRow()).isEqualTo(7);
    assertThat(result.record().winner()).isNull();
    assertThat(outcomes(result))
        .startsWith("start measured", "-t 4 won", "-ub 256 measured", "-ub 1024 void");
    assertThat(lab.starts).noneMatch(flags -> flags.contains("-ctk"));
  }

  /** Beside the neighbour one thread is truly faster, so pairing alone would be fooled. */
  @ParameterizedTest
  @ValueSource(ints = {15, 25, 35, 45, 55, 65, 75, 85, 95})
  void waitsOutANeighbourWheneverItStarts(int from) {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    ToDoubleFunction<String> alone = speeds("-t 1", 60, "-t 4", 110);
    ToDoubleFunction<String> crowded = speeds("-t 1", 55, "-t", 20);
    lab.speed =
        flags -> (lab.nowS > from && lab.nowS < from + 100 ? crowded : alone).applyAsDouble(flags);

    SweepResult result = lab.sweep("-t 2", "-t 4|-t 1");

    assertThat(result.record().winner()).isEqualTo("-t 4");
    assertThat(result.record().gain()).isCloseTo(0.1, within(1e-9));
    assertThat(outcomes(result)).contains("control changed").doesNotContain("-t 1 won");
  }

  @Test
  void oneOddControlIsNoise() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.speed = flags -> lab.nowS == 40 ? 60 : 100;

    assertThat(outcomes(lab.sweep("-t 2", "-t 4"))).containsExactly("start measured", "-t 4 tied");
  }

  /** The start meets the fast phase, which comes back for half a second in every five. */
  @Test
  void aHostThatFlipsBetweenTwoSpeedsHasNotChanged() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.trialS = 0.5;
    lab.speed = flags -> (lab.nowS % 5 == 0.5 ? 1 : 0.6) * (flags.contains("-t 4") ? 50 : 100);

    SweepResult result = lab.sweep("-t 2", "-t 4 -b 1|-t 4 -b 2|-t 4 -b 3");

    assertThat(result.record().winner()).isEqualTo("-t 2");
    assertThat(outcomes(result)).doesNotContain("control changed");
  }

  /** Each of the four controls has one start, and then more for 5 s. */
  @ParameterizedTest
  @CsvSource({"0.5, 44", "10, 8"})
  void aHostThatStaysSlowHasChanged(double trialS, int controlStarts) {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.trialS = trialS;
    lab.speed = flags -> lab.nowS == trialS ? 100 : 75;

    assertThat(lab.sweep("-t 2", "-t 4").record().voidFromRow()).isEqualTo(2);
    assertThat(lab.starts).filteredOn("-t 2"::equals).hasSize(1 + controlStarts);
  }

  @Test
  void aLowControlLowersTheBarForADrop() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.speed = flags -> lab.nowS == 40 ? 82 : lab.nowS == 50 ? 45 : 100;

    assertThat(outcomes(lab.sweep("-t 2", "-t 3|-t 4"))).contains("-t 4 tied");
  }

  @Test
  void aSlowDriftAddsUp() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.speed = flags -> 100 - lab.nowS / 4;

    assertThat(lab.sweep("-t 2", "-t 3|-t 4|-t 5|-t 6").record().voidFromRow())
        .as("the look before the first control under 80% of the start")
        .isEqualTo(8);
  }

  @Test
  void aMachineThatSpeedsUpALittleIsNoted() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.speed = flags -> lab.nowS > 10 ? 140 : 100;

    assertThat(lab.sweep("-t 2", "-t 4").record().rows().get(2).note())
        .contains("the machine is faster now");
  }

  @Test
  void startsOverWhenANeighbourLeaves() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.speed =
        flags ->
            (lab.nowS <= 40 ? speeds("-t 1", 25, "-t", 20) : speeds("-t 1", 70))
                .applyAsDouble(flags);

    SweepResult result = lab.sweep("-t 2", "-t 1", "-b 64");

    assertThat(outcomes(result))
        .containsExactly(
            "start void",
            "-t 1 void",
            "control void",
            "control changed",
            "start measured",
            "-t 1 lost",
            "-b 64 tied");
    assertThat(result.record().winner()).isEqualTo("-t 2");
  }

  @Test
  void startsOverOnlyOnce() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.speed = flags -> Math.pow(1.1, lab.nowS);

    assertThat(lab.sweep("-t 2", "-t 4").record().voidFromRow()).isEqualTo(5);
  }

  @Test
  void aMachineThatKeepsChangingEndsInBoundedTime() {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.speed =
        flags ->
            lab.starts
                    .subList(Math.max(0, lab.starts.size() - 3), lab.starts.size())
                    .contains("-t 4")
                ? 50
                : 100;

    SweepResult result = lab.sweep("-t 2", "-t 4");

    assertThat(result.record().voidFromRow()).isEqualTo(2);
    assertThat(outcomes(result)).filteredOn("-t 4 void"::equals).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource({
    "30000, 7400, 2, PASS, 0",
    "30000, 7400, 60, PASS, 1",
    "30000, 7400, 9999, VOID, 1",
    "12000, 400, 9999, VOID, 1"
  })
  void memoryMustReturnToItsIdleLevel(
      long freeMib, long vramMib, int heldS, Outcome outcome, int voidRows) {
    SimulatedTrials lab = new SimulatedTrials(speeds());
    lab.memory =
        () ->
            lab.nowS >= 20 && lab.nowS < 20 + heldS
                ? new FreeMemory(freeMib, Map.of(0, vramMib))
                : new FreeMemory(30_000, Map.of(0, 400L));

    SweepResult result = lab.sweep("-t 2", "-t 4");

    assertThat(result.verdict().outcome()).isEqualTo(outcome);
    assertThat(outcomes(result)).filteredOn("-t 4 void"::equals).hasSize(voidRows);
  }
}
