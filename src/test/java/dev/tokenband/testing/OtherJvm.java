package dev.tokenband.testing;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.support.Programs;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Runs a main class of the tests in a JVM of its own. */
public final class OtherJvm {
  /** Starts a short-lived JVM sooner, at the cost of its top speed. */
  public static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  private OtherJvm() {}

  /** The command, in a list that arguments can be added to. It works from any folder. */
  public static List<String> command(Class<?> main, String... options) {
    return command(classPath(), main, List.of(options));
  }

  static List<String> command(List<Path> classPath, Class<?> main, List<String> options) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.add("-cp");
    command.add(classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)));
    command.add(main.getName());
    return command;
  }

  public static List<Path> classPath() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .map(entry -> Path.of(entry).toAbsolutePath())
        .toList();
  }

  /** Starts at once. {@code variables} are added to this JVM's environment. */
  public static CompletableFuture<Programs.Result> start(
      Class<?> main, Map<String, String> variables, Object... args) {
    List<String> command = command(main, QUICK_START);
    Arrays.stream(args).map(String::valueOf).forEach(command::add);
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.putAll(variables);
    return CompletableFuture.supplyAsync(
        () -> Programs.run(command, environment, Duration.ofMinutes(2)),
        task -> new Thread(task).start());
  }
}
