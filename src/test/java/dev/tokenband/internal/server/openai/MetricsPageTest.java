package dev.tokenband.internal.server.openai;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MetricsPageTest {
  @Test
  void aQueueThatIsListedByPriorityTooIsCountedOnce() {
    String page =
        """
      sglang:num_queue_reqs{model_name="m",priority=""} 3.0
      sglang:num_queue_reqs{model_name="m",priority="1"} 3.0
      """;

    assertThat(new MetricsPage(page).queued()).hasValue(3);
  }
}
