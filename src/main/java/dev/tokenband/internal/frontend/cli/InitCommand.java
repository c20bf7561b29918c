package dev.tokenband.internal.frontend.cli;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Receipt;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.plan.Require;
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
import dev.tokenband.internal.server.llama.gguf.SyntheticModels;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description = "Measure a llama-server command once, and write a gate that pins what it found.",
    footer = {
      "",
      "Example: init -- llama-server -m model.gguf -ngl 99",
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

  @Parameters(
      paramLabel = "COMMAND",
      arity = "1..*",
      description = "The server's command, after --.")
  private List<String> words = new ArrayList<>();

  @Override
  public Integer call() {
    Progress out = out()::println;
    List<String> files =
        maven ? List.of("pom.xml", "src/test/java/SpeedTest.java") : List.of("tokenband.yaml");
    files.forEach(
        file ->
            Require.that(
                !Files.exists(Path.of(file)),
                file
                    + " exists already, and was left as it is. Move it away, or run init in another folder."));
    PastedCommand command = PastedCommand.of(words);
    TestResult result = Runner.run(define(command), out);
    Receipt receipt = new ReceiptView(() -> ResultFiles.of(result.file(), result.receipt()));
    if (result.failure() != null) {
      err().println(result.failure().getMessage() + "\nNo gate was written.");
      return Main.NO_VERDICT;
    }
    ProposedGate gate = new ProposedGate(command, receipt, context);
    files.forEach(
        file ->
            Disk.replace(Path.of(file), gate.render(FilenameUtils.getName(file) + ".mustache")));
    if (!maven) {
      Disk.replace(Path.of("tokenband.schema.json"), YamlSchema.text());
    }
    out.say("Wrote " + String.join(" and ", files) + ", with the band " + gate.band() + " tok/s.");
    Setup setup = requireNonNull(result.receipt().setup());
    if (command.model().isEmpty() && SyntheticModels.isSpec(setup.model().name())) {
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
    out.say(
        maven
            ? "Run it with: mvn test (after mvn install -DskipTests in a clone of Tokenband)"
            : "Run it with: " + Words.join(Main.command("run", files.get(0))));
    return Main.FINE;
  }

  private TestDefinition define(PastedCommand command) {
    Tokenband builder =
        Tokenband.test("init")
            .llamaServer(
                server ->
                    server
                        .binary(command.binary())
                        .model(command.model())
                        .args(Words.join(command.args()))
                        .env(command.env().toArray(String[]::new)))
            .context(context)
            .workload(workload -> workload.repeats(REPEATS))
            // Any verified rate meets this band, and one that is withheld makes the run VOID.
            .expectBand(band -> band.min(0.001));
    List<String> typed = Main.command("init", "--context", String.valueOf(context));
    typed.addAll(maven ? List.of("--maven", "--") : List.of("--"));
    typed.addAll(words.size() == 1 ? Words.split(words.get(0)) : words);
    return new TestRequest(
            builder.declaration(),
            new CallingTest.Program().settings(),
            key -> Optional.ofNullable(command.secrets().get(key)),
            (output, used, secrets) ->
                new TestIdentity(
                    "init", "", output.resolve("init"), RepeatCommand.of(typed, Map.of(), secrets)))
        .define(true);
  }
}
