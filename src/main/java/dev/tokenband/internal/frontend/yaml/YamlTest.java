package dev.tokenband.internal.frontend.yaml;

import dev.tokenband.internal.frontend.builder.Declaration;
import java.util.List;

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
}
