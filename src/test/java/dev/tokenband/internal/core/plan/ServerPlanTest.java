package dev.tokenband.internal.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Words;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerPlanTest {

  private static OpenAiPlan started(String command) {
    return new OpenAiPlan(
        "",
        "",
        "",
        "",
        Words.split(command),
        List.of(),
        ImagePlan.NONE,
        List.of(),
        Map.of(),
        Duration.ZERO);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "old/serve.sh -m a                    | new/serve.sh -m a                    | true",
        "taskset -c 0 old/bin/vllm serve m    | taskset -c 0 new/bin/vllm serve m    | true",
        "vllm serve m                         | vllm serve m --kv-cache-dtype fp8    | false",
        "llama-server -m q8/model.gguf        | llama-server -m q4/model.gguf        | false",
        "''                                   | ''                                   | false"
      })
  void knowsWhenOnlyTheBuildDiffers(String one, String other, boolean expected) {
    assertThat(started(one).differsOnlyInBuild(started(other))).isEqualTo(expected);
  }
}
