package dev.tokenband.internal.frontend.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.Options;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.frontend.builder.DefinitionReader;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.support.Words;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Stack;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The options of {@code check}, which mirror the annotations. */
final class CheckOptions {
  private static final Pattern RELEASE = Pattern.compile("b?\\d+(:\\w+)?");

  @Option(
      names = "--binary",
      paramLabel = "SERVER",
      description = "The llama-server under test: a path, or a release such as 9222.")
  private @Nullable String binary;

  @Option(
      names = "--command",
      paramLabel = "COMMAND",
      parameterConsumer = NextWord.class,
      description = "Or an OpenAI-compatible server's command, with {port}, as one quoted word.")
  private @Nullable String command;

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description =
          "Or an image: of an OpenAI-compatible server if {port} or --url is given, else of llama-server.")
  private @Nullable String image;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Or a running server; or where --command or --image will listen.")
  private @Nullable String url;

  @Option(
      names = "--against",
      paramLabel = "SERVER",
      description = "The reference: a path, a release, or the URL of a running server.")
  private @Nullable String against;

  @Option(
      names = "--against-command",
      paramLabel = "COMMAND",
      parameterConsumer = NextWord.class,
      description = "Or the reference's command.")
  private @Nullable String againstCommand;

  @Option(
      names = "--against-image",
      paramLabel = "IMAGE",
      description = "Or the reference's image.")
  private @Nullable String againstImage;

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
      names = "--against-model",
      paramLabel = "MODEL",
      description = "The reference's model, if it is another.")
  private @Nullable String againstModel;

  @Option(
      names = "--against-args",
      paramLabel = "FLAGS",
      parameterConsumer = NextWord.class,
      description = "The reference's flags, in place of --args.")
  private @Nullable String againstArgs;

  @Option(
      names = "--against-env",
      paramLabel = "KEY=value",
      arity = "0..1",
      description = "The reference's variables, in place of --env. Alone, it means none.")
  private @Nullable List<String> againstEnv;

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

  /** {@code typed} is the command line, from which the receipt says how to run it again. */
  TestDefinition define(List<String> typed) {
    Require.atLeast("--startup-seconds", startupSeconds, 1);
    requireBothServers();
    Tokenband builder =
        declareServer(Tokenband.test("check"))
            .workload(workload -> workload.tokens(tokens))
            .fenced(fences -> fences.cpus(cpus))
            .expectNoSlowerThan(this::compare);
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
    Settings settings =
        Settings.from(
            Map.of(
                Settings.OUTPUT,
                output,
                Settings.CACHE,
                cache,
                Settings.CONTAINER_ENGINE,
                containerEngine,
                Settings.OFFLINE,
                String.valueOf(offline)));
    return new DefinitionReader(builder.declaration(), settings, Placeholders.none())
        .read(
            secrets ->
                new TestIdentity(
                    "check",
                    "",
                    settings.output().resolve("check"),
                    secrets.mask(Words.join(Main.command(typed.toArray(String[]::new))))),
            false);
  }

  private void requireBothServers() {
    requireText("--binary", binary, "the path of a llama-server, or a release such as 9222");
    requireText("--against", against, "the path of a llama-server, or a release such as 9222");
    requireText("--command", command, "a server's command");
    requireText("--against-command", againstCommand, "a server's command");
    requireText("--image", image, "the name of an image");
    requireText("--against-image", againstImage, "the name of an image");
    requireText("--url", url, "the address of a server");
    Require.that(
        binary == null
            ? count(command, image) == 1 || count(command, image, url) == 1
            : count(command, image, url) == 0,
        "Name the server under test with one of --binary, --command, --image and --url.");
    Require.that(
        count(against, againstCommand, againstImage) == 1,
        "Name the reference with one of --against, --against-command and --against-image.");
  }

  private static long count(@Nullable String... options) {
    return Stream.of(options).filter(Objects::nonNull).count();
  }

  private Tokenband declareServer(Tokenband test) {
    String named = requireNonNullElse(binary, "");
    String ownContainerArgs = image == null && againstImage != null ? "" : containerArgs;
    boolean namesItsPort = (args + containerArgs + String.join("", env)).contains("{port}");
    if (binary != null || (command == null && url == null && !namesItsPort)) {
      Require.that(
          apiKeyEnv.isEmpty(), "--api-key-env is for an OpenAI-compatible server. Remove it.");
      return test.llamaServer(
          server ->
              (isRelease(named) ? server.release(named) : server.binary(named))
                  .image(requireNonNullElse(image, ""))
                  .containerArgs(ownContainerArgs)
                  .model(model)
                  .args(args)
                  .env(env)
                  .startupSeconds(startupSeconds));
    }
    return test.openAiServer(
        server ->
            server
                .url(requireNonNullElse(url, ""))
                .command(requireNonNullElse(command, ""))
                .image(requireNonNullElse(image, ""))
                .containerArgs(ownContainerArgs)
                .apiKeyEnv(apiKeyEnv)
                .model(model)
                .args(args)
                .env(env)
                .startupSeconds(startupSeconds));
  }

  private void compare(Options.OfExpectNoSlowerThan comparison) {
    comparison
        .detect(detect)
        .percentile(percentile)
        .metrics(metrics)
        .starts(starts)
        .budgetSeconds(budgetSeconds)
        .model(requireNonNullElse(againstModel, ""));
    if (against == null) {
      comparison
          .command(requireNonNullElse(againstCommand, ""))
          .image(requireNonNullElse(againstImage, ""));
      if (image == null && againstImage != null) {
        comparison.containerArgs(containerArgs);
      }
    } else if (against.matches("(?i)https?://.*")) {
      Require.that(
          againstArgs == null && againstEnv == null,
          "A running server takes no --against-args or --against-env. Remove them.");
      comparison.url(against);
    } else if (isRelease(against)) {
      comparison.release(against);
    } else {
      comparison.binary(against);
    }
    if (againstArgs != null) {
      comparison.args(againstArgs);
    }
    if (againstEnv != null) {
      comparison.env(
          againstEnv.stream().filter(variable -> !variable.isEmpty()).toArray(String[]::new));
    }
  }

  private static boolean isRelease(String server) {
    return RELEASE.matcher(server).matches();
  }

  /** A script passes an empty word for a variable that it lacks. */
  private static void requireText(String option, @Nullable String value, String what) {
    Require.that(value == null || !value.isBlank(), option + " is empty. Give " + what + ".");
  }
}
