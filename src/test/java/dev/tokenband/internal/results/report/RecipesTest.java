package dev.tokenband.internal.results.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.CompatServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("compat")
class RecipesTest {
  private static final Path RECIPES = Path.of("ci", "recipes");

  @TempDir Path folder;

  private Programs.Result actionlint(Path workflow) {
    Path labels = folder.resolve("actionlint.yaml");
    Disk.replace(labels, "self-hosted-runner: {labels: [rtx-3090, epyc-cpu]}");
    String program = CompatServers.actionlint().toString();
    return Programs.run(
        List.of(program, "-config-file", labels.toString(), workflow.toString()),
        Duration.ofMinutes(1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "github-pull-request.yml",
        "github-matrix.yml",
        "../../.github/workflows/portable.yml"
      })
  void actionlintAccepts(String name) {
    Programs.Result result = actionlint(RECIPES.resolve(name));

    assertThat(result.succeeded()).as(result.output()).isTrue();
  }

  @Test
  void actionlintWouldNoticeASlip() throws IOException {
    Path slipped = folder.resolve("slipped.yml");
    String recipe = Files.readString(RECIPES.resolve("github-matrix.yml"));
    Files.writeString(slipped, recipe.replace("needs: measure", "needs: meausre"));

    assertThat(actionlint(slipped).output()).contains("meausre", "does not exist");
  }
}
