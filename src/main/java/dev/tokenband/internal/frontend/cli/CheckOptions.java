package dev.tokenband.internal.frontend.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.Options;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.frontend.builder.DefinitionReader;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.frontend.builder.RepeatCommand;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.run.cause.BuildLine;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.support.Disk;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The options that {@code check} and {@code bisect} share, which mirror the annotations. */
final class CheckOptions {

  @Option(
      names = "--container-args",
      paramLabel = "FLAGS",
      parameterConsumer = NextWord.class,
      description = "Flags for the container engine's run, as one quoted word.")
  private String containerArgs = "";

  @Option(
      names = "--container-engine",
      paramLabel = "PROGRAM",
      description = "docker, podman or a path (default: the first that works).")
  private String containerEngine = "";

  @Option(
      names = "--api-key-env",
      paramLabel = "VARIABLE",
      description = "The variable that holds an OpenAI-compatible server's key.")
  private String apiKeyEnv = "";

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description =
          "A GGUF file, an embedded model (default: synthetic:dense), or the name to ask for.")
  private String model = "";

  @Option(
      names = "--args",
      paramLabel = "FLAGS",
      parameterConsumer = NextWord.class,
      description = "Server flags, as one quoted word.")
  private String args = "";

  @Option(
      names = "--env",
      paramLabel = "KEY=value",
      description = "A variable for the server. Repeatable.")
  private String[] env = {};

  @Option(
      names = "--detect",
      paramLabel = "FRACTION",
      description = "The slowdown to catch (default: 0.05, or 0.1 with --checkup).")
  private double detect = Double.NaN;

  @Option(
      names = "--max-divergence",
      paramLabel = "LIMIT",
      arity = "0..1",
      fallbackValue = "NaN",
      description = "How far the answers may differ. Alone, it allows only rounding.")
  private @Nullable Double maxDivergence;

  @Option(
      names = "--checkup",
      description = "Compare a standard set of work, and name the worst finding.")
  private boolean checkup;

  @Option(
      names = "--skip",
      split = ",",
      paramLabel = "PART",
      description = "Parts of the check-up to leave out.")
  private String[] skip = {};

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description = "The only parts of the check-up to run.")
  private String[] only = {};

  @Option(
      names = "--metrics",
      split = ",",
      paramLabel = "METRIC",
      description =
          "What to compare, such as decode, ttft_ms or peak_rss_mib (default: decode, with a guard on ttft_ms).")
  private Metric[] metrics = {};

  @Option(
      names = "--starts",
      paramLabel = "N",
      description = "The least number of starts of each server.")
  private int starts;

  @Option(
      names = "--percentile",
      paramLabel = "P",
      description = "Compare this percentile in place of the mean.")
  private double percentile = Double.NaN;

  @Option(
      names = "--concurrency",
      split = ",",
      paramLabel = "STREAMS",
      description = "Compare under this many parallel streams.")
  private int[] streams = {};

  @Option(
      names = "--budget-seconds",
      paramLabel = "N",
      description = "The time allowed (default: scaled to the workload).")
  private int budgetSeconds;

  @Option(
      names = "--context",
      split = ",",
      paramLabel = "TOKENS",
      description = "The prompt lengths (default: 512).")
  private int[] contexts = {};

  @Option(
      names = "--tokens",
      paramLabel = "N",
      description = "The output tokens of a whole run (default: ${DEFAULT-VALUE}).")
  private int tokens = WorkloadPlan.DEFAULT.tokens();

  @Option(
      names = "--cpus",
      paramLabel = "LIST",
      description = "Pin both servers to these CPUs, such as 0-3.")
  private String cpus = "";

  @Option(
      names = "--startup-seconds",
      paramLabel = "N",
      description = "How long a server may take to load (default: ${DEFAULT-VALUE}).")
  private int startupSeconds = 600;

  @Option(
      names = "--output",
      paramLabel = "FOLDER",
      description = "Where the receipt and logs go (default: target/tokenband).")
  private String output = "";

  @Option(
      names = "--cache",
      paramLabel = "FOLDER",
      description = "The folder for installed servers and embedded models.")
  private String cache = "";

  @Option(names = "--offline", description = "Install and download nothing.")
  private boolean offline;

  @Option(names = "--verbose", description = "Print all progress and figures.")
  private boolean verbose;

  /** Takes the next word whatever it looks like: picocli would read "-hf x" as its own -h. */
  static final class NextWord implements CommandLine.IParameterConsumer {
    @Override
    @SuppressWarnings("JdkObsolete")
    public void consumeParameters(
        Stack<String> words, CommandLine.Model.ArgSpec option, CommandSpec command) {
      if (words.isEmpty()) {
        throw new CommandLine.ParameterException(
            command.commandLine(), "The last option lacks its flags.");
      }
      option.setValue(words.pop());
    }
  }

  Settings settings() {
    return Settings.from(
        Map.of(
            Settings.OUTPUT,
            output,
            Settings.CACHE,
            cache,
            Settings.CONTAINER_ENGINE,
            containerEngine,
            Settings.OFFLINE,
            String.valueOf(offline),
            Settings.VERBOSE,
            String.valueOf(verbose)));
  }

  /** An earlier green result must not stand for this run, however early it ends. */
  void withdrawResultOf(String name) {
    Publisher.withdraw(settings());
    Disk.deleteTree(settings().output().resolve(name).resolve(TestReceipt.FILE_NAME));
  }

  /**
   * @param name that of the test and its folder
   * @param typed the command line, from which the receipt says how to run it again
   */
  TestDefinition define(
      String name, NamedServers servers, boolean explain, BuildLine builds, List<String> typed) {
    Require.atLeast("--startup-seconds", startupSeconds, 1);
    servers.requireBoth();
    Tokenband builder =
        declareServer(Tokenband.test(name), servers)
            .workload(workload -> workload.tokens(tokens))
            .fenced(fences -> fences.cpus(cpus))
            .expectNoSlowerThan(comparison -> compare(comparison.explain(explain), servers));
    if (contexts.length > 0) {
      builder.context(contexts);
    }
    Require.that(
        checkup || skip.length + only.length == 0,
        (skip.length > 0 ? "--skip" : "--only")
            + " names parts of a check-up. Add --checkup, or remove it.");
    if (checkup) {
      builder.checkup(parts -> parts.skip(skip).only(only));
    }
    if (maxDivergence != null) {
      double limit = maxDivergence;
      builder.expectSameAnswers(answers -> answers.maxDivergence(limit));
    }
    if (streams.length > 0) {
      builder.concurrency(load -> load.value(streams));
    }
    Settings settings = settings();
    return new DefinitionReader(builder.declaration(), settings, Placeholders.none())
        .searching(builds)
        .read(
            secrets ->
                new TestIdentity(
                    name,
                    "",
                    settings.output().resolve(name),
                    RepeatCommand.of(
                        Main.command(typed.toArray(String[]::new)), Map.of(), secrets)),
            false);
  }

  private Tokenband declareServer(Tokenband test, NamedServers servers) {
    String named = requireNonNullElse(servers.binary, "");
    String image = requireNonNullElse(servers.image, "");
    String ownContainerArgs = servers.onlyTheReferenceIsAnImage() ? "" : containerArgs;
    boolean namesItsPort = (args + containerArgs + String.join("", env)).contains("{port}");
    if (servers.binary != null
        || (servers.command == null && servers.url == null && !namesItsPort)) {
      Require.that(
          apiKeyEnv.isEmpty(), "--api-key-env is for an OpenAI-compatible server. Remove it.");
      return test.llamaServer(
          server ->
              (NamedServers.isRelease(named) ? server.release(named) : server.binary(named))
                  .image(image)
                  .containerArgs(ownContainerArgs)
                  .model(model)
                  .args(args)
                  .env(env)
                  .startupSeconds(startupSeconds));
    }
    return test.openAiServer(
        server ->
            server
                .url(requireNonNullElse(servers.url, ""))
                .command(requireNonNullElse(servers.command, ""))
                .image(image)
                .containerArgs(ownContainerArgs)
                .apiKeyEnv(apiKeyEnv)
                .model(model)
                .args(args)
                .env(env)
                .startupSeconds(startupSeconds));
  }

  private void compare(Options.OfExpectNoSlowerThan comparison, NamedServers servers) {
    comparison
        .detect(detect)
        .percentile(percentile)
        .metrics(metrics)
        .starts(starts)
        .budgetSeconds(budgetSeconds);
    servers.declareReference(comparison);
    if (servers.onlyTheReferenceIsAnImage()) {
      comparison.containerArgs(containerArgs);
    }
  }
}
