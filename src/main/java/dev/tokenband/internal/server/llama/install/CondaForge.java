package dev.tokenband.internal.server.llama.install;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** conda-forge's llama.cpp package, through the user's own micromamba, mamba or conda. */
record CondaForge(Path tool) implements ReleaseSource {
  private static final Duration LIMIT = Duration.ofHours(1);
  private static final int SECONDS_BETWEEN_REPORTS = 10;
  private static final int QUOTED_LINES = 12;

  /** An activated shell has these tools as functions, and their paths in variables. */
  static Optional<ReleaseSource> find(Map<String, String> environment) {
    String path = environment.getOrDefault("PATH", environment.getOrDefault("Path", ""));
    return Stream.concat(
            Stream.of("micromamba", "mamba", "conda")
                .flatMap(name -> Programs.find(name, path).stream()),
            Stream.of("MAMBA_EXE", "CONDA_EXE")
                .map(variable -> Path.of(environment.getOrDefault(variable, "")))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file)))
        .findFirst()
        .map(CondaForge::new);
  }

  @Override
  public String name() {
    return "conda-forge";
  }

  /** The other back ends have no package of their own: they come inside the cpu one, if at all. */
  private static String packageOf(Release.Backend backend) {
    return backend == Release.Backend.CUDA ? "cuda" : "cpu";
  }

  @Override
  public IntPredicate mayOffer(Release.Backend backend) {
    Programs.Result result =
        Programs.run(
            List.of(
                tool.toString(),
                "search",
                "--json",
                "--channel",
                name(),
                "--override-channels",
                "llama.cpp"),
            LIMIT);
    Set<String> versions =
        packagesIn(result.output()).stream()
            .filter(each -> each.path("build").asText().startsWith(packageOf(backend)))
            .map(each -> each.path("version").asText())
            .collect(toSet());
    Require.that(
        result.succeeded() && !versions.isEmpty(),
        "\"%s search -c conda-forge llama.cpp\" lists no releases. Check the network, add @github to both ends, or name the releases with --builds."
            .formatted(tool.getFileName()));
    return number -> versions.contains(String.valueOf(number));
  }

  /** Each tool nests them in its own way, and may warn first. */
  private static List<JsonNode> packagesIn(String output) {
    try {
      return Json.parse(
              output.lines().dropWhile(line -> !line.startsWith("{")).collect(joining("\n")))
          .findParents("build");
    } catch (JsonProcessingException unreadable) {
      return List.of();
    }
  }

  @Override
  public void install(Release release, Path folder, Progress progress) {
    String build = packageOf(release.backend());
    String wanted = "llama.cpp=" + release.id() + "=" + build + "*";
    List<String> command =
        List.of(
            tool.toString(),
            "create",
            "--yes",
            "--quiet",
            "--prefix",
            folder.toString(),
            "--channel",
            name(),
            "--override-channels",
            wanted);
    Programs.Result result =
        runReporting(command, "Still installing llama.cpp " + release, progress);
    if (!result.succeeded()) {
      throw new TokenbandException(failure(release, wanted, result));
    }
    if (!build.equals(release.backend().word())) {
      ServerBinary.within(folder).ifPresent(server -> requireBackend(release, server));
    }
  }

  private static void requireBackend(Release release, Path server) {
    String backend = release.backend().word();
    Set<String> libraries = BuildLibraries.ownedBy(server);
    if (libraries.stream().noneMatch(name -> name.contains("ggml-" + backend))) {
      throw new TokenbandException(
          "conda-forge's llama.cpp %s has no %s back end for this system. Choose another release or back end, or set tokenband.binary."
              .formatted(release.id(), backend));
    }
  }

  private String failure(Release release, String wanted, Programs.Result result) {
    String advice =
        "Check the network, and that \"%s search -c conda-forge llama.cpp\" lists this release. If it does not, add @github to the release; or set tokenband.binary to a build of your own."
            .formatted(tool.getFileName());
    if (release.backend() == Release.Backend.CUDA) {
      advice += " Without an NVIDIA driver, set CONDA_OVERRIDE_CUDA, for example to 12.9.";
    }
    // A channel's address may hold a password or a token.
    String output = result.output().replaceAll("(?<=://)[^/\\s]*(?=@)|(?<=/t/)[^/\\s]+", "***");
    List<String> lines = output.strip().lines().toList();
    return "%s could not install %s%s. %s\n"
            .formatted(
                tool.getFileName(), wanted, result.timedOut() ? " within an hour" : "", advice)
        + String.join("\n", lines.subList(Math.max(0, lines.size() - QUOTED_LINES), lines.size()));
  }

  /** Reports from the caller's thread, whose output a test runner files under the right test. */
  private static Programs.Result runReporting(
      List<String> command, String report, Progress progress) {
    long start = System.nanoTime();
    FutureTask<Programs.Result> task = new FutureTask<>(() -> Programs.run(command, LIMIT));
    new Thread(task, "tokenband-install").start();
    try {
      while (true) {
        try {
          return task.get(SECONDS_BETWEEN_REPORTS, TimeUnit.SECONDS);
        } catch (TimeoutException stillRunning) {
          progress.status(
              report + " (" + Numbers.duration(Numbers.secondsSince(start)) + " so far)");
        }
      }
    } catch (ExecutionException e) {
      throw new TokenbandException(
          String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()), e);
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted(command.get(0), e);
    } finally {
      task.cancel(true);
    }
  }
}
