package dev.tokenband.internal.server.launch;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ServerNeedsTest {
  @Test
  void anEncodersInputMayFillItsContextButNoMore() {
    assertThatNoException()
        .isThrownBy(
            () -> new ServerNeeds(512, 0, 1, null).requireFit(512, "the model", "take another"));
    assertThatThrownBy(
            () -> new ServerNeeds(513, 0, 1, null).requireFit(512, "the model", "take another"))
        .hasMessageContaining("does not fit");
  }
}
