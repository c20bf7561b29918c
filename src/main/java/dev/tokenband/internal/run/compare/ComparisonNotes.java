package dev.tokenband.internal.run.compare;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a comparison notices about how it was measured. */
final class ComparisonNotes {
  private final Set<String> warnings = new LinkedHashSet<>();

  void warn(String warning) {
    warnings.add(warning);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }
}
