package dev.tokenband.internal.run.threshold;

import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;

/** Puts a warning about how a test is declared into its receipt. */
public record WarningCheck(String warning) implements Check {

  @Override
  public Findings beforeStart(CheckContext test) {
    return Findings.warning(warning);
  }
}
