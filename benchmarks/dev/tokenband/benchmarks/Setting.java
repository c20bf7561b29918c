package dev.tokenband.benchmarks;

import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.frontend.builder.DefinitionReader;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.llama.install.Binaries;
import java.nio.file.Path;
import java.util.Map;

/**
 * How the comparison benchmarks run their servers.
 *
 * @param cpus the CPUs that both servers are pinned to, or empty
 */
record Setting(int threads, String cpus) {
  static final Path FOLDER = Path.of("target", "benchmarks", "comparison").toAbsolutePath();
  static final int CONTEXT = 256;
  static final Setting ONE_THREAD =
      new Setting(1, String.valueOf(Runtime.getRuntime().availableProcessors() - 1));
  static final Setting ALL_CORES = new Setting(Runtime.getRuntime().availableProcessors(), "");

  /** Narrow models start fast, and one more layer is a slowdown of a known size. */
  static String model(int layers) {
    return "synthetic:dense,width=64,layers=" + layers;
  }

  /** A test on that model, without expectations. */
  Tokenband test(String model, int tokens, String... env) {
    return Tokenband.test("ComparisonBenchmark")
        .llamaServer(
            server ->
                server
                    .release(Binaries.DEFAULT_RELEASE)
                    .model(model)
                    .args("-t " + threads)
                    .env(env))
        .context(CONTEXT)
        .workload(workload -> workload.tokens(tokens))
        .fenced(fences -> fences.cpus(cpus));
  }

  static TestDefinition define(Tokenband test) {
    Settings settings = Settings.from(Map.of(Settings.OUTPUT, FOLDER.toString()));
    return new DefinitionReader(test.declaration(), settings, Placeholders.none())
        .read(
            secrets -> new TestIdentity("ComparisonBenchmark", "", FOLDER.resolve("trial"), ""),
            false);
  }

  /** Benchmarks tell their progress on the console. */
  static void say(String line) {
    System.out.println(line);
  }
}
