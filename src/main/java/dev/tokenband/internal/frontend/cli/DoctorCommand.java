package dev.tokenband.internal.frontend.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.result.Machine;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.host.fence.HostFences;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.host.telemetry.Quiet;
import dev.tokenband.internal.host.telemetry.Sensors;
import dev.tokenband.internal.server.llama.LlamaHelp;
import dev.tokenband.internal.server.llama.install.Binaries;
import dev.tokenband.internal.server.llama.install.BuildIdentity;
import dev.tokenband.internal.server.llama.install.BuildMemo;
import dev.tokenband.internal.server.llama.install.ServerBinary;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Which server, fences and sensors this machine offers. It installs nothing. */
@Command(
    name = "doctor",
    description = {
      "Which server, fences and sensors this machine offers, and how to get the missing ones.",
      "Exits 1 if the server that tests would use does not start."
    })
final class DoctorCommand extends Subcommand {
  private static final Duration HELP_LIMIT = Duration.ofSeconds(60);

  @Option(names = "--binary", paramLabel = "FILE", description = "The llama-server to check.")
  private String binary = "";

  @Option(names = "--release", paramLabel = "N", description = "The installed release to check.")
  private String release = "";

  @Option(names = "--cache", paramLabel = "FOLDER", description = "As tokenband.cache.")
  private String cache = "";

  @Override
  public Integer call() {
    Path cacheFolder = Settings.from(Map.of(Settings.CACHE, cache)).cache();
    Optional<ServerBinary> server = Binaries.findInstalled(binary, release, cacheFolder);
    Optional<String> fault = server.flatMap(DoctorCommand::fault);
    print("Machine", machine());
    print(
        "Server",
        server
            .map(found -> server(found, fault, cacheFolder))
            .orElseGet(() -> noServer(cacheFolder)));
    print("Fences", fences(cacheFolder));
    print("Sensors", sensors());
    return fault.isPresent() ? Main.FINDING : Main.FINE;
  }

  private static TextTable machine() {
    Machine machine = Machines.describe();
    return new TextTable()
        .row("kind", machine.kind())
        .row("system", machine.os())
        .row("CPU features", String.join(" ", machine.cpuFeatures()))
        .row("free memory", Machines.availableMemoryMib() + " MiB");
  }

  private static Optional<String> fault(ServerBinary server) {
    try {
      LlamaHelp.check(server, HELP_LIMIT);
      return Optional.empty();
    } catch (TokenbandException broken) {
      return Optional.of(String.valueOf(broken.getMessage()));
    }
  }

  private static TextTable server(ServerBinary server, Optional<String> fault, Path cache) {
    if (fault.isPresent()) {
      return new TextTable().row("no", "llama-server", fault.get());
    }
    Setup.Build build = BuildIdentity.of(new BuildMemo(server, cache));
    Optional<Path> tokenizer = server.sibling("llama-tokenize");
    return new TextTable()
        .row(
            "yes",
            "llama-server",
            build.binary()
                + " ("
                + build.origin()
                + (build.version() == null ? "" : ", version " + build.version())
                + ")")
        .row(
            mark(tokenizer.isPresent()),
            "llama-tokenize",
            tokenizer
                .map(Path::toString)
                .orElse(
                    "The server recounts its own output. Put llama-tokenize beside it for a second opinion."));
  }

  private TextTable noServer(Path cache) {
    return new TextTable()
        .row(
            "no",
            "llama-server",
            "The first test installs release "
                + (release.isBlank() ? Binaries.DEFAULT_RELEASE : release)
                + " in "
                + cache
                + ". To use a build of your own, put it on PATH or set tokenband.binary.");
  }

  private static TextTable fences(Path cache) {
    TextTable table = new TextTable();
    for (HostFences.Offer offer : HostFences.describe(cache)) {
      table.row(mark(offer.available()), offer.name(), offer.detail());
    }
    Optional<String> busy = Quiet.await(Duration.ZERO, "", Map.of(), Progress.SILENT);
    return table.row(
        mark(busy.isEmpty()),
        "QUIET",
        busy.map(
                why ->
                    "not now: "
                        + why
                        + ". Stop that, or compare in pairs with @ExpectNoSlowerThan.")
            .orElse("nothing else is at work now"));
  }

  private static TextTable sensors() {
    TextTable table = new TextTable();
    for (Sensors.Sensor sensor : Sensors.probe()) {
      table.row(
          mark(sensor.reading() != null),
          sensor.name(),
          requireNonNullElse(sensor.reading(), sensor.advice()));
    }
    return table;
  }

  private static String mark(boolean offered) {
    return offered ? "yes" : "no";
  }

  private void print(String title, TextTable table) {
    out().println(title + "\n" + table.render("  "));
  }
}
