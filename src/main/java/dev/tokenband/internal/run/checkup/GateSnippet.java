package dev.tokenband.internal.run.checkup;

import dev.tokenband.internal.support.Numbers;
import java.util.ArrayList;
import java.util.List;

/** A test that repeats just the work in which a check-up found a regression. */
final class GateSnippet {
  private GateSnippet() {}

  static List<String> of(CheckupPart part, CheckupScope scope, double detect) {
    List<String> keys =
        scope.parts().stream()
            .filter(each -> each == part || (part.needsEarlierParts() && each.compareTo(part) < 0))
            .map(CheckupPart::key)
            .toList();
    List<String> lines = new ArrayList<>(List.of("@Test"));
    if (scope.depth() > 0) {
      lines.add("@Context(" + scope.depth() + ")");
    }
    lines.add("@Checkup(only = \"" + String.join(" ", keys) + "\")");
    lines.add(
        "@ExpectNoSlowerThan(/* this test's reference, */ detect = " + Numbers.plain(detect) + ")");
    lines.add("void " + part.key() + "KeepsUp() {}");
    return lines;
  }
}
