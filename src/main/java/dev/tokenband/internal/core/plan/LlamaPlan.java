package dev.tokenband.internal.core.plan;

import dev.tokenband.internal.support.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A llama-server to start. Settings are already applied.
 *
 * @param binary empty to use {@code release}, or else PATH, or else the default release
 * @param model a path or a synthetic: spec; empty only when {@code args} names the model
 */
public record LlamaPlan(
    String binary,
    String release,
    String model,
    String label,
    List<String> args,
    Map<String, String> env,
    Duration startup)
    implements ServerPlan {
  public static final String KIND = "llama-server";

  @Override
  public String kind() {
    return KIND;
  }

  /** Reads variables written as KEY=value. */
  public static Map<String, String> variables(List<String> assignments) {
    Map<String, String> variables = new TreeMap<>();
    for (String assignment : assignments) {
      String[] nameAndValue = assignment.split("=", 2);
      Require.that(
          nameAndValue.length == 2 && nameAndValue[0].matches("\\w+"),
          "Entry "
              + (assignments.indexOf(assignment) + 1)
              + " of env is no assignment. Write each one as KEY=value.");
      variables.put(nameAndValue[0], nameAndValue[1]);
    }
    return variables;
  }

  public LlamaPlan withArgs(List<String> flags) {
    return new LlamaPlan(binary, release, model, label, List.copyOf(flags), env, startup);
  }

  @Override
  public Secrets secrets() {
    return Secrets.in(args, env).and(Secrets.in(List.of(), System.getenv()));
  }
}
