package dev.tokenband.internal.host.container;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.support.Secrets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A user's flags for the engine's {@code run}, without those that would undo its guarantees. */
public final class ContainerArgs {
  private static final Pattern PUBLISHES = Pattern.compile("-p.*|-P|--publish(-all)?(=.*)?");
  private static final Pattern OURS =
      Pattern.compile("-[dit]+|--(detach|name|restart|rm|tty|interactive|cidfile|replace)(=.*)?");
  private static final Pattern VARIABLE = Pattern.compile("(?s)(?:(?:-e=?|--env=))?(\\w+)=(.*)");

  private final List<String> flags = new ArrayList<>();
  private final Map<String, String> env = new LinkedHashMap<>();

  ContainerArgs(List<String> words) {
    Require.that(
        words.isEmpty() || words.get(0).startsWith("-"),
        "containerArgs starts with a word that is no flag. Give only the flags that follow the engine's run.");
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      Require.that(
          !publishes(word),
          "containerArgs publishes a port. Remove that: Tokenband publishes {port}, on loopback only.");
      Require.that(
          !isSetByUs(word),
          "containerArgs has "
              + word
              + ". Remove it: Tokenband names, follows and removes the container itself.");
      boolean apart = (word.equals("-e") || word.equals("--env")) && i + 1 < words.size();
      Matcher variable = VARIABLE.matcher(apart ? words.get(i + 1) : word);
      if ((apart || word.startsWith("-")) && variable.matches()) {
        env.put(variable.group(1), variable.group(2));
        i += apart ? 1 : 0;
      } else {
        flags.add(word);
      }
    }
    requireNoSecret("containerArgs", flags);
  }

  public static boolean publishes(String flag) {
    return PUBLISHES.matcher(flag).matches();
  }

  public static boolean isSetByUs(String flag) {
    return OURS.matcher(flag).matches();
  }

  /** Every user can read a command line, and an engine stores it too. */
  public static void requireNoSecret(String attribute, List<String> words) {
    Require.that(
        Secrets.in(words, Map.of()).values().isEmpty(),
        attribute
            + " holds a secret, which would show on the container engine's command line. Remove it, or pass it in env, as LLAMA_API_KEY, VLLM_API_KEY or HF_TOKEN.");
  }

  /** Without the variables that they set. */
  List<String> flags() {
    return flags;
  }

  Map<String, String> env() {
    return env;
  }

  boolean usesHostNetwork() {
    return usesHostNetwork(flags);
  }

  public static boolean usesHostNetwork(List<String> flags) {
    return Pattern.compile("(^| )--net(work)?[ =]host( |$)")
        .matcher(String.join(" ", flags))
        .find();
  }
}
