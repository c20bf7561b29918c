package dev.tokenband.internal.run.threshold;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;

/** Warns where a server can learn the answers to a file that is sent more than once. */
public record ReplayCheck() implements Check {
  @Override
  public Findings atReady(CheckContext test, Setup setup) {
    String drafts = requireNonNullElse(setup.facts().draftType(), "");
    return drafts.contains("ngram")
        ? Findings.warning(
            "With %s, the server may learn the file's answers, and decode a later pass far faster than users would see. Give @Workload repeats = 1, and more rows than a window sends."
                .formatted(drafts))
        : Findings.NONE;
  }
}
