package dev.tokenband.internal.run.threshold;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.run.check.Check;
import dev.tokenband.internal.run.check.CheckContext;
import dev.tokenband.internal.run.check.Findings;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A server that drafts tokens decodes a text that it has seen far faster than its users' texts. */
public record PredictableTextCheck() implements Check {
  private static final String SUBJECT = "drafting";
  private static final int BYTES_PER_TOKEN = 4;

  /** These types keep what they have seen from one request to the next. */
  private static final Pattern REMEMBERS = Pattern.compile("(?i)ngram.(mod|cache)|suffix");

  @Override
  public Findings atReady(CheckContext test, Setup setup) {
    Path corpus = test.plan().workload().corpus();
    long needed =
        (long) BYTES_PER_TOKEN
            * test.traffic().scenarios().stream().mapToInt(Scenario::longestPrompt).max().orElse(0);
    boolean drafts =
        setup.facts().draftState().equals("loaded") || Boolean.TRUE.equals(setup.speculates());
    return drafts && corpus != null && corpus.toFile().length() < needed
        ? voided(
            "the corpus is shorter than a prompt, so each prompt repeats it, and drafts are accepted far too often. Give a corpus of %s bytes or more"
                .formatted(needed))
        : Findings.NONE;
  }

  @Override
  public Findings judge(CheckContext test, boolean methodPassed) {
    Setup setup = test.receipt().setup();
    String type = setup == null ? "" : requireNonNullElse(setup.facts().draftType(), "");
    return REMEMBERS.matcher(type).find()
            && test.traffic().scenarios().stream().anyMatch(Scenario::wasRepeated)
        ? voided(
            "with %s the server learns the file's answers, and the file was sent more than once. Give @Workload repeats = 1, and more rows than a window sends"
                .formatted(type))
        : Findings.NONE;
  }

  private static Findings voided(String why) {
    return Findings.of(List.of(Verdict.of(Outcome.VOID, SUBJECT, why)));
  }
}
