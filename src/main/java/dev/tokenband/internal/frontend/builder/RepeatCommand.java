package dev.tokenband.internal.frontend.builder;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.support.Programs;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The command that runs a test again, in the words of the tool that runs it now. */
public final class RepeatCommand {
  private RepeatCommand() {}

  public static String ofTest(
      String className, String method, Map<String, String> parameters, Secrets secrets) {
    return of(BuildTool.commandFor(className, method), parameters, secrets);
  }

  /** For a program that uses the builder outside JUnit. Its own arguments are unknown to us. */
  static String ofProgram(Map<String, String> parameters, Secrets secrets) {
    String program = System.getProperty("sun.java.command", "").split(" ", 2)[0];
    List<String> start =
        program.endsWith(".jar")
            ? List.of("-jar", program)
            : List.of("-cp", System.getProperty("java.class.path"), program);
    return of(List.of("java"), parameters, secrets) + " " + Words.join(start);
  }

  /** That command, with a -D option for each parameter. */
  public static String of(List<String> start, Map<String, String> parameters, Secrets secrets) {
    List<String> command = new ArrayList<>(start);
    parameters.forEach(
        (key, value) ->
            command.add("-D" + key + "=" + (Secrets.namesSecret(key) ? Secrets.MASK : value)));
    return Programs.onWindows()
        ? forWindows(secrets.mask(command))
        : Words.join(secrets.mask(command));
  }

  /**
   * Both shells read double quotes. PowerShell splits a bare -Da.b at its dot, and expands the $ of
   * a nested class, which Surefire also finds by ?.
   */
  static String forWindows(List<String> words) {
    return words.stream()
        .map(word -> word.startsWith("-Dtest=") ? word.replace('$', '?') : word)
        .map(
            word ->
                word.matches("[\\w:./\\\\][\\w:./\\\\-]*|-[\\w-]+")
                    ? word
                    : "\"" + word.replace("\"", "\\\"") + "\"")
        .collect(joining(" "));
  }
}
