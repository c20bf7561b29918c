package dev.tokenband.internal.frontend.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.ComparisonPlan;
import dev.tokenband.internal.core.plan.Expectations;
import dev.tokenband.internal.core.plan.FencePlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.server.llama.ModelChoice;
import dev.tokenband.internal.server.llama.gguf.SyntheticModels;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The options of {@code check}, which mirror the annotations. */
final class CheckOptions {
  private static final Pattern RELEASE = Pattern.compile("b?\\d+(:\\w+)?");

  @Option(
      names = "--binary",
      required = true,
      paramLabel = "SERVER",
      description = "The llama-server under test: a path, or a release such as 9222.")
  private String binary = "";

  @Option(
      names = "--against",
      required = true,
      paramLabel = "SERVER",
      description = "The reference: a path, a release, or the URL of a running server.")
  private String against = "";

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description = "A GGUF file or an embedded model (default: synthetic:dense).")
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
  private List<String> env = new ArrayList<>();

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
      description = "The slowdown to catch (default: ${DEFAULT-VALUE}).")
  private double detect = 0.05;

  @Option(
      names = "--metrics",
      split = ",",
      paramLabel = "METRIC",
      defaultValue = "DECODE",
      description = "Any of decode, prefill and ttft_ms (default: decode).")
  private List<Metric> metrics = new ArrayList<>();

  @Option(
      names = "--budget-seconds",
      paramLabel = "N",
      description = "The time allowed (default: scaled to the workload).")
  private int budgetSeconds;

  @Option(
      names = "--context",
      split = ",",
      paramLabel = "TOKENS",
      defaultValue = "512",
      description = "The prompt lengths (default: 512).")
  private List<Integer> contexts = new ArrayList<>();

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
  TestPlan plan(List<String> typed) {
    if (startupSeconds < 1) {
      throw new TokenbandException("--startup-seconds is " + startupSeconds + ". Give 1 or more.");
    }
    Settings settings =
        Settings.from(
            Map.of(
                Settings.OUTPUT,
                output,
                Settings.CACHE,
                cache,
                Settings.OFFLINE,
                String.valueOf(offline)));
    LlamaPlan server = llama("--binary", binary, model, args, env);
    ServerPlan reference = reference();
    ComparisonPlan comparison =
        new ComparisonPlan(reference, inWords(reference), detect, metrics, budgetSeconds);
    Expectations expected = new Expectations(List.of(), null, null, null, comparison, null);
    String repeat =
        expected.secretsWith(server).mask("java -jar tokenband-cli.jar " + Words.join(typed));
    WorkloadPlan usual = WorkloadPlan.DEFAULT;
    return new TestPlan(
        new TestIdentity("check", "", settings.output().resolve("check"), repeat),
        settings,
        server,
        new WorkloadPlan(
            contexts,
            tokens,
            usual.repeats(),
            usual.warmups(),
            0,
            null,
            usual.request(),
            false,
            false),
        null,
        FencePlan.of(List.of(), cpus, ""),
        expected,
        null,
        false);
  }

  private ServerPlan reference() {
    if (!against.matches("(?i)https?://.*")) {
      return llama(
          "--against",
          against,
          requireNonNullElse(againstModel, model),
          requireNonNullElse(againstArgs, args),
          requireNonNullElse(againstEnv, env).stream()
              .filter(variable -> !variable.isEmpty())
              .toList());
    }
    if (againstArgs != null || againstEnv != null) {
      throw new TokenbandException(
          "A running server takes no --against-args or --against-env. Remove them.");
    }
    return new OpenAiPlan(
        against,
        requireNonNullElse(againstModel, ""),
        "",
        "",
        List.of(),
        List.of(),
        Duration.ofSeconds(startupSeconds));
  }

  private LlamaPlan llama(
      String option, String server, String named, String flags, List<String> variables) {
    if (server.isBlank()) {
      throw new TokenbandException(
          option + " is empty. Give the path of a llama-server, or a release such as 9222.");
    }
    List<String> words = Words.split(flags);
    boolean release = RELEASE.matcher(server).matches();
    if (release) {
      Binaries.validateRelease(server);
    }
    return new LlamaPlan(
        release ? "" : server,
        release ? server : "",
        named.isEmpty() && !ModelChoice.namedBy(words) ? SyntheticModels.DEFAULT : named,
        "",
        words,
        LlamaPlan.variables(variables),
        Duration.ofSeconds(startupSeconds));
  }

  private String inWords(ServerPlan reference) {
    String words = (RELEASE.matcher(against).matches() ? "release " : "") + against;
    if (againstModel != null) {
      words += " with model " + againstModel;
    }
    if (againstArgs != null) {
      words += againstArgs.isBlank() ? " with no flags" : " with flags " + againstArgs;
    }
    return reference.secrets().mask(words);
  }
}
