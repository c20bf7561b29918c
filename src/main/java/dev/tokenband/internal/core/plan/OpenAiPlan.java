package dev.tokenband.internal.core.plan;

import dev.tokenband.internal.support.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An OpenAI-compatible server: started by {@code command} or from {@code image}, or else attached
 * to.
 */
public record OpenAiPlan(
    String url,
    String model,
    String label,
    String apiKeyEnv,
    List<String> command,
    List<String> stopCommand,
    ImagePlan image,
    List<String> args,
    Map<String, String> env,
    Duration startup)
    implements ServerPlan {
  /** Stands for a free port. */
  public static final String PORT = "{port}";

  /** A server's program, which may stand behind a wrapper such as taskset. */
  private static final Pattern PROGRAM =
      Pattern.compile("(.*[/\\\\])?(llama-server|vllm|sglang|ollama|python[\\d.]*)(\\.exe)?");

  public OpenAiPlan {
    // Refused at once, and not quoted: these parts often hold a key.
    Require.that(
        !url.contains("@") && !url.contains("?") && !url.contains("#"),
        "The server's url holds a user name, a query or a fragment. Give only scheme, host, port and path, and name the key's variable in apiKeyEnv.");
  }

  @Override
  public Secrets secrets() {
    String key = apiKeyEnv.isEmpty() ? null : System.getenv(apiKeyEnv);
    return Secrets.in(words(), System.getenv())
        .and(Secrets.in(List.of(), env))
        .and(image.secrets())
        .and(Secrets.in(stopCommand, Map.of()))
        .and(key == null ? "" : key);
  }

  @Override
  public String kind() {
    return "openai-server";
  }

  /** The command with its arguments, or those of the image. */
  public List<String> words() {
    return Stream.concat(command.stream(), args.stream()).toList();
  }

  @Override
  public List<String> choices() {
    return Stream.concat(
            command.stream().skip(1).filter(word -> !PROGRAM.matcher(word).matches()),
            args.stream())
        .toList();
  }

  @Override
  public OpenAiPlan withArgs(List<String> flags) {
    return new OpenAiPlan(
        url,
        model,
        label,
        apiKeyEnv,
        command,
        stopCommand,
        image,
        List.copyOf(flags),
        env,
        startup);
  }

  @Override
  public boolean attached() {
    return command.isEmpty() && !image.isGiven();
  }

  @Override
  public String fixedAddress() {
    return attached() || url.contains(PORT) ? "" : url;
  }

  @Override
  public boolean usesDefaultBuild() {
    return false;
  }

  @Override
  public boolean leavesRegistryRecord() {
    return true;
  }

  @Override
  public OpenAiPlan with(Map<String, String> variables, ImagePlan otherImage) {
    return new OpenAiPlan(
        url, model, label, apiKeyEnv, command, stopCommand, otherImage, args, variables, startup);
  }

  /** A wrapper's own flags, before the server's program, stay in the command. */
  @Override
  public OpenAiPlan editable() {
    int program =
        IntStream.range(0, command.size())
            .filter(i -> PROGRAM.matcher(command.get(i)).matches())
            .findFirst()
            .orElse(0);
    int kept = Math.min(command.size(), program + 1);
    List<String> words = words();
    return new OpenAiPlan(
        url,
        model,
        label,
        apiKeyEnv,
        words.subList(0, kept),
        stopCommand,
        image,
        words.subList(kept, words.size()),
        env,
        startup);
  }
}
