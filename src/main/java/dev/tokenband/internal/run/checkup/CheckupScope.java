package dev.tokenband.internal.run.checkup;

import dev.tokenband.internal.core.plan.Require;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a test asks of a check-up.
 *
 * @param depth 0 to let it follow the server
 * @param wholeAnswers whether the workload lets answers end early
 */
public record CheckupScope(List<String> skip, List<String> only, int depth, boolean wholeAnswers) {
  public CheckupScope {
    List<String> keys = Stream.of(CheckupPart.values()).map(CheckupPart::key).toList();
    for (String key : Stream.concat(skip.stream(), only.stream()).toList()) {
      Require.that(
          keys.contains(key),
          "@Checkup has no part \""
              + key
              + "\""
              + (skip.contains(key) ? " to skip" : "")
              + ". Use any of "
              + String.join(", ", keys)
              + ".");
    }
    Require.that(!parts(skip, only).isEmpty(), "@Checkup skips every part. Keep at least one.");
  }

  List<CheckupPart> parts() {
    return parts(skip, only);
  }

  private static List<CheckupPart> parts(List<String> skip, List<String> only) {
    return Stream.of(CheckupPart.values())
        .filter(part -> !skip.contains(part.key()) && (only.isEmpty() || only.contains(part.key())))
        .toList();
  }
}
