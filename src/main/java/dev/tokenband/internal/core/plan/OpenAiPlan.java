package dev.tokenband.internal.core.plan;

import dev.tokenband.internal.support.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** An OpenAI-compatible server: started by {@code command} if there is one, else attached to. */
public record OpenAiPlan(
    String url,
    String model,
    String label,
    String apiKeyEnv,
    List<String> command,
    List<String> stopCommand,
    Duration startup)
    implements ServerPlan {

  public OpenAiPlan {
    // Refused at once, and not quoted: these parts often hold a key.
    Require.that(
        !url.contains("@") && !url.contains("?") && !url.contains("#"),
        "The server's url holds a user name, a query or a fragment. Give only scheme, host, port and path, and name the key's variable in apiKeyEnv.");
  }

  @Override
  public Secrets secrets() {
    String key = apiKeyEnv.isEmpty() ? null : System.getenv(apiKeyEnv);
    return Secrets.in(command, System.getenv())
        .and(Secrets.in(stopCommand, Map.of()))
        .and(key == null ? "" : key);
  }

  @Override
  public String kind() {
    return "openai-server";
  }
}
