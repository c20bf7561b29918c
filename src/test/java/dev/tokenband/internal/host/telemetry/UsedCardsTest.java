package dev.tokenband.internal.host.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UsedCardsTest {
  private static List<Machines.GpuMemory> cards(long first, long second) {
    return List.of(new Machines.GpuMemory(first, 24_000), new Machines.GpuMemory(second, 24_000));
  }

  @Test
  void onlyACardThatOurServerFilledIsWatched() {
    UsedCards used = new UsedCards();
    assertThat(used.usedMib(cards(10, 20))).isEqualTo(Map.of(0, 10L, 1, 20L));

    used.note(cards(10, 20), cards(30, 9000));

    assertThat(used.usedMib(cards(23_000, 20))).isEqualTo(Map.of(1, 20L));
  }
}
