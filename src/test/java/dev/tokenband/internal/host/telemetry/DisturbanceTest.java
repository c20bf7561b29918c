package dev.tokenband.internal.host.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DisturbanceTest {
  private static final MachineCounters START =
      new MachineCounters(100, new CpuTimes(4, 500, 7.0, 0.01), 20.0, 3.0, 0.0, 1000L);

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # case            | s    | busy | steal | server | jvm | throttled | pages | evidence
          the server alone  | 10   | 40   | 0     | 39.5   | 0.5 | 0    | 0    |
          a slow server     | 900  | 90   | 0     | 89     | 1   | 0    | 0    |
          a busy JVM        | 10   | 30   | 0     | 10     | 20  | 0    | 0    |
          small daemons     | 10   | 12   | 0.2   | 10     | 0   | 0.1  | 2000 |
          lagging counters  | 0.02 | 0.08 | 0.03  | 0      | 0   | 0    | 100  |
          a neighbour       | 10   | 30   | 0     | 19.5   | 0.5 | 0    | 0    | other processes used 1.0 of 4 CPUs
          steal             | 10   | 8    | 2     | 8      | 0   | 0    | 0    | the hypervisor stole 20% of the CPU time
          a quota           | 10   | 10   | 0     | 10     | 0   | 0.75 | 0    | a cgroup's CPU quota throttled for 750 ms
          two things        | 10   | 30   | 0     | 10     | 0   | 0    | 9000 | other processes used 2.0 of 4 CPUs; the machine swapped 9000 pages
          """,
      quoteCharacter = '"')
  void namesItsEvidence(
      String name,
      double seconds,
      double busy,
      double steal,
      double server,
      double jvm,
      double throttled,
      long pages,
      @Nullable String evidence) {
    MachineCounters end =
        new MachineCounters(
            100 + seconds,
            new CpuTimes(4, 500 + busy, 7 + steal, 0.01),
            20 + server,
            3 + jvm,
            throttled,
            1000 + pages);

    assertThat(Disturbance.between(START, end)).isEqualTo(Optional.ofNullable(evidence));
  }

  @Test
  void theWorkOfAnUnmeteredServerIsNoNeighbour() {
    MachineCounters from =
        new MachineCounters(0, new CpuTimes(4, 0, null, 0.01), null, 0.0, null, null);
    MachineCounters to =
        new MachineCounters(10, new CpuTimes(4, 40, null, 0.01), null, 0.0, null, null);

    assertThat(Disturbance.between(from, to)).isEmpty();
  }
}
