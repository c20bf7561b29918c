package dev.tokenband.testing;

import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.plan.AnswerPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.result.AnswerRecord;
import dev.tokenband.internal.frontend.builder.DefinitionReader;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.run.answers.AnswerGuard;
import dev.tokenband.internal.run.answers.AnswerSheet;
import dev.tokenband.internal.run.answers.AnswerStandard;
import dev.tokenband.internal.run.answers.Examination;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Progress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A real llama-server whose answers the guard compares, without the minutes that comparing speed
 * takes.
 */
public record AnsweringServer(String release, String model, String flags, List<String> env) {
  public static final int DEPTH = 1100;

  public AnsweringServer(String release, String model, String flags, String... env) {
    this(release, model, flags, List.of(env));
  }

  /** With enough answers for close calls. */
  public AnswerSheet record(Path folder) {
    return running(folder, server -> AnswerGuard.record(examination(), server, true));
  }

  public AnswerRecord holdAgainst(AnswerSheet reference, AnswerPlan plan, Path folder) {
    AnswerGuard guard =
        new AnswerGuard(examination(), new AnswerStandard(plan, "the reference", false));
    return running(folder, server -> guard.holdAgainst(reference, server));
  }

  public String name() {
    return String.join(" ", release, model.replaceFirst(".*/", ""), flags).strip();
  }

  private static Examination examination() {
    return new Examination(DEPTH, 1, Json.object(), null);
  }

  private <T> T running(Path folder, Function<ServerHandle, T> job) {
    Tokenband test =
        Tokenband.test("answers")
            .llamaServer(
                server ->
                    server
                        .release(release)
                        .model(model)
                        .args(flags)
                        .env(env.toArray(String[]::new)))
            .context(DEPTH)
            .concurrency(load -> load.value(4));
    TestDefinition defined =
        new DefinitionReader(test.declaration(), Settings.from(Map.of()), Placeholders.none())
            .read(secrets -> new TestIdentity("answers", "", folder, ""), false);
    try (ServerPool pool = defined.openPool(Progress.SILENT);
        ServerHandle server = pool.start(pool.prepare(defined.plan().server()), "server.log")) {
      return job.apply(server);
    }
  }
}
