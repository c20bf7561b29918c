package dev.tokenband.internal.frontend.yaml;

import dev.tokenband.internal.frontend.builder.Declaration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One test of a YAML file, or one cell of its matrix.
 *
 * @param invocation the cell's number from 1, or empty
 * @param place the file and the line, for messages
 */
public record YamlTest(
    String name, String invocation, List<String> arguments, String place, Declaration declared) {

  public String displayName() {
    return invocation.isEmpty() ? name : name + arguments;
  }

  /** What follows the test's name for a cell, as JUnit spells it: "[2] q8_0, 512". */
  public @Nullable String rowName() {
    return invocation.isEmpty() ? null : "[" + invocation + "] " + String.join(", ", arguments);
  }
}
