package dev.tokenband.internal.host.container;

import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TextTable;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** The docker or podman program. Both take the same words for all that is asked of them here. */
record ContainerEngine(String program) {
  private static final List<String> KNOWN = List.of("docker", "podman");
  private static final Duration LIMIT = Duration.ofSeconds(60);
  private static final Pattern OTHER_HOST =
      Pattern.compile(
          "(?i)(tcp|ssh|https?)://(?:[^@/]*@)?+(?!(localhost|127\\.[\\d.]+|\\[::1])([:/]|$)).*");

  /** {@code chosen} is the setting: empty for the first program whose engine answers. */
  static ContainerEngine find(String chosen, Map<String, String> environment) {
    List<String> obstacles = new ArrayList<>();
    for (String name : chosen.isEmpty() ? KNOWN : List.of(chosen)) {
      Optional<Path> program =
          name.matches(".*[/\\\\].*")
              ? Optional.of(UserPaths.of(Settings.CONTAINER_ENGINE, name))
                  .filter(Files::isExecutable)
              : Programs.find(name);
      Optional<ContainerEngine> engine = program.map(path -> new ContainerEngine(path.toString()));
      Optional<String> obstacle =
          engine.isEmpty() ? Optional.of("is not installed") : engine.get().obstacle(environment);
      if (obstacle.isEmpty()) {
        return engine.orElseThrow();
      }
      obstacles.add(name + " " + obstacle.get());
    }
    throw new TokenbandException(
        "An image needs a container engine, but %s. Install and start Docker or Podman, or name its program with %s."
            .formatted(String.join(", and ", obstacles), Settings.CONTAINER_ENGINE));
  }

  private Optional<String> obstacle(Map<String, String> environment) {
    String variable = shortName().startsWith("podman") ? "CONTAINER_HOST" : "DOCKER_HOST";
    if (OTHER_HOST.matcher(environment.getOrDefault(variable, "")).matches()) {
      return Optional.of(
          "is sent to another machine by "
              + variable
              + ", whose loopback ports cannot be reached (run the test there, or attach with url)");
    }
    Programs.Result answer = ask("ps", "--quiet");
    return answer.succeeded()
        ? Optional.empty()
        : Optional.of("has no working engine (" + complaint(answer) + ")");
  }

  String shortName() {
    return FilenameUtils.getName(program);
  }

  List<String> command(String... words) {
    return Stream.concat(Stream.of(program), Stream.of(words)).toList();
  }

  Programs.Result ask(String... words) {
    return Programs.run(command(words), LIMIT);
  }

  /** Both programs put the cause last. */
  static String complaint(Programs.Result result) {
    return result.timedOut()
        ? "it did not answer"
        : Secrets.in(List.of(), System.getenv())
            .mask(
                TextTable.oneLine(
                    result
                        .output()
                        .strip()
                        .lines()
                        .reduce((earlier, last) -> last)
                        .orElse("it gave no reason")));
  }
}
