package dev.tokenband.consumers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Words;
import dev.tokenband.testing.RealServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.text.StringEscapeUtils;

/** A user's folder and shell, with the packaged jars and a llama-server on PATH. */
final class UsersFolder {
  static final String SMALL_MODEL = "synthetic:dense,width=64,layers=4";

  private final Path root;
  private final Map<String, String> environment = new HashMap<>(System.getenv());

  UsersFolder(Path root) {
    this.root = root;
    addToPath(RealServer.binary().executable());
    addToPath(Path.of(System.getProperty("java.home"), "bin", "java"));
    export("JAVA_HOME", System.getProperty("java.home"));
    // These JVMs live for seconds. The projects in src/it show that none needs an option.
    export("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
  }

  /** The Maven repository that holds this build's library jar. */
  static Path repository() {
    return built("it-repository");
  }

  private static Path built(String name) {
    Path path = Path.of("target", name).toAbsolutePath();
    assertThat(path).as("This test needs the packaged jars: run mvn verify -Pcompat").exists();
    return path;
  }

  /** The code blocks of one language in a page of the manual. */
  static List<String> blocksOf(String page, String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(Path.of("docs", page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  void copyJar() throws IOException {
    Files.copy(built("tokenband-cli.jar"), root.resolve("tokenband-cli.jar"));
  }

  void addToPath(Path program) {
    export("PATH", program.getParent() + File.pathSeparator + environment.get("PATH"));
  }

  void export(String name, Object value) {
    environment.put(name, value.toString());
  }

  void write(String file, String text) {
    Disk.replace(root.resolve(file), text);
  }

  String read(String file) throws IOException {
    return Files.readString(root.resolve(file));
  }

  Programs.Result run(String line) {
    String here = "cd " + Words.join(List.of(root.toString()));
    return Programs.run(
        List.of("sh", "-c", here + " && " + line), environment, Duration.ofMinutes(15));
  }

  /** What a command line printed, which must have ended with that exit code. */
  String exits(int code, String line) {
    Programs.Result result = run(line);
    assertThat(result.exitCode()).as("%s%n%s", line, result.output()).isEqualTo(code);
    return result.output();
  }

  /** The one "Repeat it" command of a report page that holds this text. */
  String repeatCommand(String page, String part) throws IOException {
    List<String> commands =
        Pattern.compile("Repeat it</dt><dd><code>(.*?)</code>")
            .matcher(read(page))
            .results()
            .map(match -> StringEscapeUtils.unescapeHtml4(match.group(1)))
            .filter(command -> command.contains(part))
            .toList();
    assertThat(commands).hasSize(1);
    return commands.get(0);
  }
}
