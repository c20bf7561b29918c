package dev.tokenband.internal.frontend.builder;

import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The command that runs a test again. */
public final class RepeatCommand {
  private RepeatCommand() {}

  /** {@code selection} holds the options that pick the test. */
  public static String maven(
      List<String> selection, Map<String, String> parameters, Secrets secrets) {
    List<String> command = new ArrayList<>(List.of("mvn", "test"));
    command.addAll(selection);
    parameters.forEach(
        (key, value) ->
            command.add("-D" + key + "=" + (Secrets.namesSecret(key) ? Secrets.MASK : value)));
    return Words.join(secrets.mask(command));
  }
}
