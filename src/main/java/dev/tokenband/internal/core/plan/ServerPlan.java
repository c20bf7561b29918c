package dev.tokenband.internal.core.plan;

import dev.tokenband.internal.support.Secrets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A server to measure. Strings that were not given are empty. */
public sealed interface ServerPlan permits LlamaPlan, OpenAiPlan {
  /** The kind in the receipt of a test whose server could not be read. */
  String USUAL_KIND = "llama-server";

  /** As receipts name this kind of server. */
  String kind();

  String model();

  String label();

  /** The flags that a sweep edits. */
  List<String> args();

  Map<String, String> env();

  ImagePlan image();

  Duration startup();

  Secrets secrets();

  ServerPlan withArgs(List<String> flags);

  ServerPlan with(Map<String, String> variables, ImagePlan otherImage);

  /** The same server, with all its flags in {@link #args}. */
  ServerPlan editable();

  /** Whether it is somebody else's, and so is never started or stopped. */
  boolean attached();

  /** Where every start listens, so that two cannot be up at once. Empty where a port is chosen. */
  String fixedAddress();

  /** Whether nothing names its build, so that a default stands in. */
  boolean usesDefaultBuild();

  /** Whether each of its tests leaves a record for the registry. */
  boolean leavesRegistryRecord();

  /** The words of its command line that the user chose, without those that name its build. */
  List<String> choices();

  /** Whether the two are known to differ in nothing but their builds. */
  default boolean differsOnlyInBuild(ServerPlan other) {
    return !attached()
        && !other.attached()
        && model().equals(other.model())
        && choices().equals(other.choices())
        && image().containerArgs().equals(other.image().containerArgs())
        && chosenEnv().equals(other.chosenEnv());
  }

  private Map<String, String> chosenEnv() {
    Map<String, String> chosen = new HashMap<>(env());
    chosen.keySet().removeAll(List.of("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"));
    return chosen;
  }

  default boolean collidesWith(ServerPlan other) {
    return !fixedAddress().isEmpty() && fixedAddress().equals(other.fixedAddress());
  }
}
