package dev.tokenband.internal.run.cause;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.server.launch.ChangedDefault;
import dev.tokenband.internal.server.launch.FlagEditor;
import dev.tokenband.internal.server.launch.FlagSpelling;
import dev.tokenband.internal.support.Words;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChangedSettingsTest {
  private static OpenAiPlan server(String command, Map<String, String> env) {
    return new OpenAiPlan(
        "",
        "",
        "",
        "",
        Words.split(command),
        List.of(),
        ImagePlan.NONE,
        List.of(),
        env,
        Duration.ofMinutes(1));
  }

  private static List<ChangedSetting> between(
      ServerPlan good, ServerPlan bad, ChangedDefault... defaults) {
    return ChangedSettings.between(
        good,
        bad,
        List.of(defaults),
        new FlagEditor(FlagSpelling.USUAL),
        good.secrets().and(bad.secrets()));
  }

  @Test
  void revertingEveryOneGivesTheGoodSettingsOnTheBadBuild() {
    OpenAiPlan good =
        server(
            "taskset -c 0 old/vllm serve m --port {port} --max_len=8 --cache --api-key hunter2",
            Map.of("A", "1", "B", "2"));
    OpenAiPlan bad =
        server(
            "taskset -c 0 new/vllm serve m --port {port} --max-len 4 --eager --api-key hunter3",
            Map.of("B", "2", "HF_TOKEN", "hunter4"));
    List<ChangedSetting> settings = between(good, bad);

    assertThat(settings)
        .extracting(ChangedSetting::name)
        .containsExactly(
            "--max-len 4, in place of --max_len=8",
            "the lack of --cache",
            "--api-key '***', in place of --api-key '***'",
            "--eager",
            "the lack of A=1",
            "HF_TOKEN=***");
    OpenAiPlan reverted = (OpenAiPlan) new Variant("new", bad).reverting(settings).plan();
    assertThat(Words.join(reverted.words()))
        .isEqualTo(
            "taskset -c 0 new/vllm serve m --port '{port}' --max_len=8 --api-key hunter2 --cache");
    assertThat(reverted.env()).isEqualTo(good.env());
  }

  @Test
  void aDefaultCountsOnlyWhereNoChangedFlagSetsIt() {
    ChangedDefault caching =
        new ChangedDefault("prefix caching", "on", "off", List.of("--enable-prefix-caching"));
    OpenAiPlan plain = server("vllm serve m", Map.of());

    assertThat(between(plain, plain, caching))
        .extracting(ChangedSetting::remedy)
        .containsExactly("with --enable-prefix-caching");
    assertThat(between(plain, server("vllm serve m --no-enable-prefix-caching", Map.of()), caching))
        .extracting(ChangedSetting::remedy)
        .containsExactly("without --no-enable-prefix-caching");
  }
}
