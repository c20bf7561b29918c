package dev.tokenband.internal.core.plan;

import dev.tokenband.internal.support.Secrets;
import java.util.List;
import java.util.Map;

/**
 * The image that a server runs from.
 *
 * @param name empty for a server that is no container of ours
 * @param containerArgs for the engine's {@code run}
 */
public record ImagePlan(String name, List<String> containerArgs) {
  public static final ImagePlan NONE = new ImagePlan("", List.of());

  public ImagePlan {
    Require.that(
        name.isEmpty() || name.matches("\\w\\S*"),
        "image is not the name of an image. Give one such as vllm/vllm-openai:latest, and put the engine's flags in containerArgs.");
    Require.that(
        !name.isEmpty() || containerArgs.isEmpty(),
        "containerArgs are given, but no image. Add the image, or remove them.");
  }

  public boolean isGiven() {
    return !name.isEmpty();
  }

  Secrets secrets() {
    return Secrets.in(containerArgs, Map.of());
  }
}
