package dev.tokenband.internal.measure.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.StandardDeviation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrivalScheduleTest {
  private static long[] counted(double burstiness, int sample) {
    ArrivalSchedule schedule = new SeededSchedule(100, Duration.ofSeconds(200), burstiness, sample);
    LongStream.Builder times = LongStream.builder();
    while (schedule.hasNext()) {
      times.add(schedule.next(previous -> Optional.empty()));
    }
    return times.build().filter(schedule.counted()::holds).toArray();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.25, 1, 4, Double.POSITIVE_INFINITY})
  void aWindowHoldsTheRateExactlyWithGapsOfThatShape(double burstiness) {
    long[] times = counted(burstiness, 0);
    double[] gaps =
        IntStream.range(1, times.length)
            .mapToDouble(i -> (times[i] - times[i - 1]) / 1e7)
            .toArray();

    assertThat(times.length).isEqualTo(20_000);
    assertThat(StandardDeviation.of(gaps).getAsDouble())
        .isCloseTo(1 / Math.sqrt(burstiness), within(0.06));
  }

  @Test
  void eachSampleHasItsOwnScheduleAndAlwaysTheSame() {
    assertThat(counted(1, 0)).isEqualTo(counted(1, 0)).isNotEqualTo(counted(1, 1));
  }

  @Test
  void aReplayKeepsAFilesTimesAtItsSpeedAndCountsEveryRow() {
    ScheduledArrivals load = ScheduledArrivals.replayed(3, Duration.ofSeconds(4), 2);
    ArrivalSchedule schedule = new RecordedSchedule(3, load.window(), 2);
    List<Long> times =
        Stream.of(0, 1, 4)
            .map(
                second ->
                    schedule.next(
                        new Script() {
                          @Override
                          public Optional<Request> next(Response previous) {
                            return Optional.empty();
                          }

                          @Override
                          public Optional<Duration> arrival() {
                            return Optional.of(Duration.ofSeconds(second));
                          }
                        }))
            .toList();

    assertThat(times)
        .containsExactly(0L, 500_000_000L, 2_000_000_000L)
        .allMatch(schedule.counted()::holds);
    assertThat(schedule.hasNext()).isFalse();
    assertThat(load.rate()).isEqualTo(1);
  }
}
