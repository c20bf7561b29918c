package dev.tokenband.internal.frontend.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class InspectCommandTest {
  private static CommandRun inspect(Object... args) {
    return CommandRun.of(new InspectCommand(), args);
  }

  @Test
  void showsFactsAndTheirProof() {
    CommandRun run = inspect("fixtures/logs/9222-vulkan-cpu-moe.log");

    assertThat(run.exitCode()).isZero();
    assertThat(run.out())
        .containsPattern("placement +HYBRID \\(5/5 layers offloaded, 5.98 MiB on the GPU\\)")
        .contains("load_tensors: Vulkan_Host model buffer size = 1.95 MiB");
  }

  @Test
  void jsonHasEveryKeyEvenWhereNothingIsShown() throws IOException {
    JsonNode facts =
        Json.MAPPER.readTree(inspect("fixtures/logs/9222-warnings-only.log", "--json").out());

    assertThat(
            List.of(
                "build",
                "backend",
                "cuda_archs",
                "layers_offloaded",
                "layers_total",
                "draft_type",
                "context_per_slot",
                "failure"))
        .allMatch(key -> facts.path(key).isNull());
    assertThat(facts.get("draft_state").asText()).isEqualTo("none");
    assertThat(facts.get("ready").isNull()).isTrue();
  }

  @Test
  void aFailedStartIsAFinding() {
    CommandRun run = inspect("fixtures/logs/9222-unknown-flag.log");

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out()).contains("invalid argument: --no-such-flag");
  }

  @Test
  void anotherKindOfFileIsWrongInput() {
    CommandRun run = inspect("pom.xml");

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("pom.xml has no line of a start-up", "2>&1");
    assertThat(inspect("no-such.log").exitCode()).isEqualTo(2);
  }
}
