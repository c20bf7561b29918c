package dev.tokenband.internal.frontend.cli;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.host.container.ContainerArgs;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What follows {@code docker run} or {@code podman run}.
 *
 * @param containerArgs without those that Tokenband sets itself, and without variables
 */
record PastedRun(List<String> containerArgs, List<String> env, String image, List<String> args) {
  /** Every other flag takes a value. */
  private static final Pattern SWITCH =
      Pattern.compile(
          "-[ditPq]+|--(rm|rmi|init|privileged|read-only|detach|interactive|tty|publish-all|replace|quiet|env-host"
              + "|no-hosts|no-healthcheck|oom-kill-disable|sig-proxy|http-proxy|tls-verify|disable-content-trust)");

  private static final Pattern BIND =
      Pattern.compile("(?:--volume=)?([/.].*?|\\w:\\\\.*?):(/[^:]*?)/?(?::[\\w,]+)?");

  static PastedRun of(List<String> words) {
    List<String> kept = new ArrayList<>();
    List<String> env = new ArrayList<>();
    int at = 0;
    while (at < words.size() && words.get(at).startsWith("-")) {
      String flag = words.get(at);
      boolean alone =
          SWITCH.matcher(flag).matches() || flag.contains("=") || flag.matches("-\\w.+");
      List<String> option = words.subList(at, Math.min(words.size(), at + (alone ? 1 : 2)));
      at += option.size();
      String value = option.get(option.size() - 1).replaceFirst("^--env=", "");
      if (flag.matches("(?s)-e|--env(=.*)?") && value.contains("=")) {
        env.add(value);
      } else if (!ContainerArgs.publishes(flag) && !ContainerArgs.isSetByUs(flag)) {
        kept.addAll(option);
      }
    }
    Require.that(
        at < words.size(),
        "The command names no image. Paste it whole, as in: init -- docker run --gpus all IMAGE --model NAME");
    return new PastedRun(kept, env, words.get(at), words.subList(at + 1, words.size()));
  }

  /** The file of this machine that a volume shows at that path. */
  Optional<String> outside(String inside) {
    return containerArgs.stream()
        .map(BIND::matcher)
        .filter(bind -> bind.matches() && (inside + "/").startsWith(bind.group(2) + "/"))
        .map(bind -> bind.group(1) + inside.substring(bind.group(2).length()))
        .filter(path -> new File(path).isFile())
        .findFirst();
  }
}
