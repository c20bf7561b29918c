package dev.tokenband.internal.core.plan;

import dev.tokenband.internal.support.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A llama-server to start. Settings are already applied.
 *
 * @param binary empty to use {@code release} or {@code image}, or else PATH, or else the default
 *     release
 * @param model a path or a synthetic: spec; empty only when {@code args} names the model
 */
public record LlamaPlan(
    String binary,
    String release,
    ImagePlan image,
    String model,
    String label,
    List<String> args,
    Map<String, String> env,
    Duration startup)
    implements ServerPlan {

  @Override
  public String kind() {
    return USUAL_KIND;
  }

  @Override
  public boolean attached() {
    return false;
  }

  @Override
  public String fixedAddress() {
    return "";
  }

  @Override
  public boolean usesDefaultBuild() {
    return binary.isEmpty() && release.isEmpty() && !image.isGiven();
  }

  @Override
  public boolean leavesRegistryRecord() {
    return false;
  }

  @Override
  public List<String> choices() {
    return args;
  }

  @Override
  public LlamaPlan withArgs(List<String> flags) {
    return new LlamaPlan(binary, release, image, model, label, List.copyOf(flags), env, startup);
  }

  @Override
  public Secrets secrets() {
    return Secrets.in(args, env).and(image.secrets()).and(Secrets.in(List.of(), System.getenv()));
  }

  @Override
  public LlamaPlan with(Map<String, String> variables, ImagePlan otherImage) {
    return new LlamaPlan(binary, release, otherImage, model, label, args, variables, startup);
  }

  @Override
  public LlamaPlan editable() {
    return this;
  }
}
