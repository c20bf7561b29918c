package dev.tokenband.internal.host.container;

import dev.tokenband.internal.core.plan.FencePlan;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVFormat;

/**
 * What one container runs.
 *
 * @param args for the image's entry point
 * @param port the same inside and out, and what {port} stands for; 0 for none
 */
public record ContainerSpec(
    List<String> args, Map<String, String> env, List<Mount> mounts, int port, FencePlan fences) {

  /** A file or folder of this machine, and its path in the container. */
  public record Mount(Path source, String target, boolean writable) {
    /** The engines read this as a line of CSV, so a path may hold commas and colons. */
    String asOption() {
      List<String> fields =
          new ArrayList<>(List.of("type=bind", "source=" + source, "target=" + target));
      if (!writable) {
        fields.add("readonly");
      }
      return CSVFormat.DEFAULT.format(fields.toArray());
    }
  }
}
