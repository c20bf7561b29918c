package dev.tokenband.internal.frontend.cli;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Receipt;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.frontend.builder.CallingTest;
import dev.tokenband.internal.frontend.builder.RepeatCommand;
import dev.tokenband.internal.frontend.builder.TestRequest;
import dev.tokenband.internal.frontend.yaml.YamlSchema;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.run.ReceiptView;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.TestResult;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.llama.gguf.SyntheticModels;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.Words;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description = "Measure a server's command once, and write a gate that pins what it found.",
    footer = {
      "",
      "Example: init -- llama-server -m model.gguf -ngl 99",
      "It also takes docker run, vllm serve, ollama serve and python -m sglang.launch_server.",
      "Exit codes: 0 written, 125 nothing could be measured, 2 wrong input."
    })
final class InitCommand extends Subcommand {
  private static final int REPEATS = 5;

  @Option(names = "--maven", description = "Write a Maven project in place of tokenband.yaml.")
  private boolean maven;

  @Option(
      names = "--context",
      paramLabel = "TOKENS",
      description = "The prompt's length (default: ${DEFAULT-VALUE}).")
  private int context = 512;

  @Option(
      names = "--model",
      paramLabel = "NAME",
      description = "The model to ask for, where the server lists several.")
  private String model = "";

  @Parameters(
      paramLabel = "COMMAND",
      arity = "1..*",
      description = "The server's command, after --.")
  private List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    Progress out = out()::println;
    PastedCommand command = PastedCommand.of(words, model);
    List<String> files =
        maven ? List.of("pom.xml", "src/test/java/SpeedTest.java") : List.of("tokenband.yaml");
    files.forEach(InitCommand::requireAbsent);
    PastedServer server = command.server();
    TestResult result;
    boolean measured = false;
    if (server.needsScript()) {
      requireAbsent(PastedServer.SCRIPT);
      Disk.replace(Path.of(PastedServer.SCRIPT), server.script());
      new File(PastedServer.SCRIPT).setExecutable(true, false);
    }
    try {
      server = server.withArgs(flagsThatKeepItsPlacement(define(server, command.secrets()), out));
      result = Runner.run(define(server, command.secrets()), out);
      measured = result.failure() == null;
    } finally {
      if (server.needsScript() && !measured) {
        new File(PastedServer.SCRIPT).delete();
      }
    }
    Receipt receipt = new ReceiptView(() -> ResultFiles.of(result.file(), result.receipt()));
    if (result.failure() != null) {
      err().println(result.failure().getMessage() + "\nNo gate was written.");
      return Main.NO_VERDICT;
    }
    ProposedGate gate = new ProposedGate(server, receipt, context);
    files.forEach(
        file ->
            Disk.replace(Path.of(file), gate.render(FilenameUtils.getName(file) + ".mustache")));
    if (!maven) {
      Disk.replace(Path.of("tokenband.schema.json"), YamlSchema.text());
    }
    out.say("Wrote " + String.join(" and ", files) + ", with the band " + gate.band() + " tok/s.");
    Setup setup = requireNonNull(result.receipt().setup());
    if (server.model().isEmpty() && SyntheticModels.isSpec(setup.model().name())) {
      out.say(
          "The command names no model, so the gate measures "
              + setup.model().name()
              + ", an embedded one. To guard your own, run init again with -m.");
    }
    if (gate.isNoisy()) {
      out.say(
          "The runs varied so much that this band may fail by chance. On a noisy machine, use a comparison: expectNoSlowerThan.");
    }
    command
        .secrets()
        .keySet()
        .forEach(
            key -> out.say("A secret was left out. Set the environment variable " + key + "."));
    if (server.needsScript()) {
      out.say(
          "The gate starts the server through " + PastedServer.SCRIPT + ". Keep the two together.");
    }
    List<String> run =
        maven ? new ArrayList<>(List.of("mvn", "test")) : Main.command("run", files.get(0));
    engineSetting(server).forEach((key, value) -> run.add("-D" + key + "=" + value));
    out.say(
        "Run it with: "
            + Words.join(run)
            + (maven ? " (after mvn install -DskipTests in a clone of Tokenband)" : ""));
    return Main.FINE;
  }

  private static void requireAbsent(String file) {
    Require.that(
        !Files.exists(Path.of(file)),
        file
            + " exists already, and was left as it is. Move it away, or run init in another folder.");
  }

  /** None if the server cannot even be prepared: the run then says why, and leaves a receipt. */
  private static List<String> flagsThatKeepItsPlacement(TestDefinition test, Progress out) {
    try (ServerPool pool = test.openPool(out)) {
      return pool.prepare(test.plan().server()).flagsThatKeepItsPlacement();
    } catch (TokenbandException reportedByTheRun) {
      return List.of();
    }
  }

  private static Map<String, String> engineSetting(PastedServer server) {
    return server.engine().isEmpty() || server.engine().equals("docker")
        ? Map.of()
        : Map.of(Settings.CONTAINER_ENGINE, server.engine());
  }

  private TestDefinition define(PastedServer server, Map<String, String> pastedSecrets) {
    Map<String, String> settings = new HashMap<>(engineSetting(server));
    settings.putAll(new CallingTest.Program().settings());
    Tokenband builder =
        server
            .declare(Tokenband.test("init"))
            .context(context)
            .workload(workload -> workload.repeats(REPEATS))
            // Any verified rate meets this band, and one that is withheld makes the run VOID.
            .expectBand(band -> band.min(0.001));
    List<String> typed = Main.command("init", "--context", String.valueOf(context));
    if (!model.isEmpty()) {
      typed.addAll(List.of("--model", model));
    }
    typed.addAll(maven ? List.of("--maven", "--") : List.of("--"));
    typed.addAll(words.size() == 1 ? Words.split(words.get(0)) : words);
    return new TestRequest(
            builder.declaration(),
            settings,
            key -> Optional.ofNullable(pastedSecrets.get(key)),
            (output, used, secrets) ->
                new TestIdentity(
                    "init",
                    "",
                    output.resolve("init"),
                    RepeatCommand.of(typed, Map.of(), secrets.and(Secrets.in(typed, Map.of())))))
        .define(true);
  }
}
