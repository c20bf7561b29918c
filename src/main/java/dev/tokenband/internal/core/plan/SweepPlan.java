package dev.tokenband.internal.core.plan;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.Secrets;
import java.util.List;
import java.util.Map;

/** A staged search over server flags. A {@code budgetSeconds} of 0 sets no limit. */
public record SweepPlan(List<List<Candidate>> stages, Metric metric, int budgetSeconds) {
  /** One change to the flags, split into words. A word that starts with ! removes a flag. */
  public record Candidate(List<String> words) {
    public Candidate {
      boolean flagDue = true;
      for (String word : words) {
        Require.that(
            !flagDue || word.matches("(?s)!?--?[A-Za-z].*"),
            "The @Stage candidate that starts with \""
                + Secrets.NONE.mask(words).get(0)
                + "\" has a value where a flag belongs. Write flags as in \"-t 4\", and removals without a value, as in \"!-t\".");
        flagDue = word.startsWith("!-");
      }
    }
  }

  public SweepPlan {
    Require.atLeast("@Sweep budgetSeconds", budgetSeconds, 0);
    Require.that(
        !stages.isEmpty(), "@Sweep has no stages. Add one, such as @Stage({\"-t 4\", \"-t 8\"}).");
    stages.forEach(
        stage ->
            Require.that(
                !stage.isEmpty(), "A @Stage has no candidates. Add some, such as \"-t 4\"."));
  }

  public Secrets secrets() {
    return stages.stream()
        .flatMap(List::stream)
        .map(candidate -> Secrets.in(candidate.words(), Map.of()))
        .reduce(Secrets.NONE, Secrets::and);
  }
}
