package dev.tokenband.internal.frontend.builder;

import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The command that runs a test again, in the words of the tool that runs it now. */
public final class RepeatCommand {
  /** A pom may leave the gates out by default, and a build that ran none must not be green. */
  private static final List<String> MAVEN_RUNS_GATES =
      List.of("-DexcludedGroups=", "-DfailIfNoTests");

  private RepeatCommand() {}

  public static String ofTest(
      String className, String method, Map<String, String> parameters, Secrets secrets) {
    String selection = className.substring(className.lastIndexOf('.') + 1) + "#" + method;
    List<String> command = new ArrayList<>(List.of("mvn", "test", "-Dtest=" + selection));
    command.addAll(MAVEN_RUNS_GATES);
    return of(command, parameters, secrets);
  }

  /** That command, with a -D option for each parameter. */
  public static String of(List<String> start, Map<String, String> parameters, Secrets secrets) {
    List<String> command = new ArrayList<>(start);
    parameters.forEach(
        (key, value) ->
            command.add("-D" + key + "=" + (Secrets.namesSecret(key) ? Secrets.MASK : value)));
    return Words.join(secrets.mask(command));
  }
}
