package dev.tokenband.internal.host.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DiskUseTest {
  private static String io(long read, long written) {
    return "rchar: 99999999\nread_bytes: %s\nwrite_bytes: %s\ncancelled_write_bytes: 0"
        .formatted(read, written);
  }

  @Test
  void aStartIsWarmOnlyIfNoProcessReadAModelOrFilledACache() {
    assertThat(DiskUse.isNegligibleIn(List.of(io(0, 40_960), io(8192, 0)))).isTrue();
    assertThat(DiskUse.isNegligibleIn(List.of(io(0, 0), io(1L << 30, 0)))).isFalse();
    assertThat(DiskUse.isNegligibleIn(List.of(io(0, 50_000_000)))).isFalse();
  }

  @Test
  void whatIsNotKnownIsNotWarm() {
    assertThat(DiskUse.isNegligibleIn(List.of(io(0, 0), ""))).isFalse();
    assertThat(DiskUse.isNegligibleIn(List.of())).isFalse();
  }
}
