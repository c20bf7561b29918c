package dev.tokenband.internal.server.openai;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerCounters;
import dev.tokenband.internal.server.client.StreamObserver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a real vLLM sent. */
class CapturedVllmTest {
  private static final Path CAPTURES = Path.of("fixtures", "vllm");

  /** Event n arrives after n milliseconds. The chat route opens with an event that has no token. */
  @ParameterizedTest
  @CsvSource({"completions.sse, 3, 1, ' a vast,'", "chat.sse, 34, 2, The"})
  void eachRouteGivesItsCountsAndTimes(String file, int promptTokens, double ttftMs, String opening)
      throws IOException {
    StreamReader reader = new StreamReader(8, StreamObserver.NONE);
    long now = 0;
    for (String line : Files.readAllLines(CAPTURES.resolve(file))) {
      if (!line.isEmpty()) {
        byte[] data = line.substring("data: ".length()).getBytes(UTF_8);
        now += 1_000_000;
        reader.event(now, data, 0, data.length);
      }
    }
    Response answer = reader.response(0);

    assertThat(answer.report().promptTokens()).isEqualTo(promptTokens);
    assertThat(answer.report().outputTokens()).isEqualTo(8);
    assertThat(answer.ids()).hasSize(8);
    assertThat(answer.text()).startsWith(opening);
    assertThat(answer.ttftMs()).isEqualTo(ttftMs);
    assertThat(answer.decodeRate()).hasValue(1000);
  }

  @Test
  void countersAreToldFromThoseWithLongerNames() throws IOException {
    MetricsPage page = new MetricsPage(Files.readString(CAPTURES.resolve("metrics.txt")));

    assertThat(page.queued()).hasValue(0);
    assertThat(page.counters()).hasValue(new ServerCounters(14603, 6528, 0, 0, 0));
  }
}
