package dev.tokenband.internal.server.openai;

import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.ImagePlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.host.container.Images;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Progress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Reaches a server without the layers above this package. */
public final class ServerHandles {
  private ServerHandles() {}

  public static WorkloadPlan workload(int tokens, boolean chat) {
    return new WorkloadPlan(List.of(64), tokens, 1, 0, 0, null, "{}", chat, false);
  }

  static OpenAiPlan plan(String url, String model, String keyVariable, int startupSeconds) {
    return new OpenAiPlan(
        url,
        model,
        "",
        keyVariable,
        List.of(),
        List.of(),
        ImagePlan.NONE,
        List.of(),
        Map.of(),
        Duration.ofSeconds(startupSeconds));
  }

  public static ServerHandle attach(String url, WorkloadPlan workload) {
    return start(
        new OpenAiLauncher(
            plan(url, "", "", 60),
            workload,
            0,
            Settings.from(Map.of()),
            new Images(Settings.from(Map.of()), Progress.SILENT),
            Progress.SILENT,
            System.getenv()));
  }

  /** Starts a real server, for tests that then attach to it. */
  public static ServerHandle launch(List<String> command, Path log) {
    OpenAiPlan plan =
        new OpenAiPlan(
            "",
            "",
            "",
            "",
            command,
            List.of(),
            ImagePlan.NONE,
            List.of(),
            Map.of(),
            Duration.ofMinutes(2));
    return new OpenAiLauncher(
            plan,
            workload(16, false),
            0,
            Settings.from(Map.of()),
            new Images(Settings.from(Map.of()), Progress.SILENT),
            Progress.SILENT,
            System.getenv())
        .start(FencePlan.NONE, log, process -> {});
  }

  static ServerHandle start(OpenAiLauncher servers) {
    return servers.start(FencePlan.NONE, Path.of("unused"), process -> {});
  }
}
