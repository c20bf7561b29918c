package dev.tokenband.internal.run;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.ComparisonPlan;
import dev.tokenband.internal.core.plan.LlamaPlan;
import dev.tokenband.internal.core.plan.OpenAiPlan;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.run.compare.ComparisonResult;
import dev.tokenband.internal.run.compare.ComparisonSetup;
import dev.tokenband.internal.run.compare.PairRow;
import dev.tokenband.internal.run.compare.PairedComparison;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;

/** Runs a test's paired comparison, on starts of its own, and books the result. */
final class ComparisonCheck {
  private static final String CANDIDATE_LOG = "comparison-server.log";
  private static final String REFERENCE_LOG = "comparison-reference.log";

  private ComparisonCheck() {}

  /** Returns the verdicts, which count only if the test's fences held. */
  static List<Verdict> run(ServerUnderTest session, ComparisonPlan plan) {
    ReceiptRecorder ledger = session.ledger;
    ledger.phase("comparing");

    // A third server would take memory and cores from the two.
    session.stop();
    if (plan.reference() instanceof LlamaPlan llama) {
      session.bench.prepare(llama);
    }
    ComparisonSetup contest =
        new ComparisonSetup(
            () -> start(session, session.server(), CANDIDATE_LOG),
            () -> startReference(session, plan),
            plan.against(),
            session.plan.workload(),
            plan.metrics(),
            Question.noSlower(plan.detect()),
            plan.budgetSeconds(),
            shareAnAddress(session.server(), plan.reference())
                ? ComparisonSetup.Style.ONE_AT_A_TIME
                : ComparisonSetup.Style.FINEST);
    ComparisonResult result = PairedComparison.run(contest, session.progress);
    ledger.comparison = result.comparison();
    ledger.warnings.addAll(result.warnings());
    Disk.replace(
        ledger.file(PairRow.FILE_NAME),
        PairRow.of(result).stream().map(row -> Json.line(row) + "\n").collect(joining()));
    return result.verdicts();
  }

  private static ServerHandle startReference(ServerUnderTest session, ComparisonPlan plan) {
    try {
      return start(session, plan.reference(), REFERENCE_LOG);
    } catch (TokenbandException e) {
      throw new TokenbandException(
          "The reference, " + plan.against() + ", did not start. " + e.getMessage(), e);
    }
  }

  private static ServerHandle start(ServerUnderTest session, ServerPlan server, String log) {
    ServerHandle handle = session.bench.start(server, log);
    if (handle.server().process().isPresent()) {
      session.ledger.fences.add(handle.server().fences());
    }
    return handle;
  }

  /** The second of two such servers would take the first one's answers for its own. */
  private static boolean shareAnAddress(ServerPlan one, ServerPlan other) {
    return one instanceof OpenAiPlan a
        && other instanceof OpenAiPlan b
        && !a.command().isEmpty()
        && !a.url().isEmpty()
        && a.url().equals(b.url());
  }
}
