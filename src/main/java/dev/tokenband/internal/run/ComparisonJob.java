package dev.tokenband.internal.run;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.measure.Rig;
import dev.tokenband.internal.pairing.Contest;
import dev.tokenband.internal.pairing.PairRow;
import dev.tokenband.internal.pairing.PairedComparison;
import dev.tokenband.internal.pairing.Result;
import dev.tokenband.internal.plan.ComparisonPlan;
import dev.tokenband.internal.plan.LlamaPlan;
import dev.tokenband.internal.plan.OpenAiPlan;
import dev.tokenband.internal.plan.ServerPlan;
import dev.tokenband.internal.receipt.Verdict;
import dev.tokenband.internal.stats.Question;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;

/** Runs a test's paired comparison, on starts of its own, and books the result. */
final class ComparisonJob {
  private static final String CANDIDATE_LOG = "comparison-server.log";
  private static final String REFERENCE_LOG = "comparison-reference.log";

  private ComparisonJob() {}

  /** Returns the verdicts, which count only if the test's fences held. */
  static List<Verdict> run(Session session, ComparisonPlan plan) {
    Ledger ledger = session.ledger;
    ledger.phase("comparing");

    // A third server would take memory and cores from the two.
    session.stop();
    if (plan.reference() instanceof LlamaPlan llama) {
      session.bench.prepare(llama);
    }
    Contest contest =
        new Contest(
            () -> start(session, session.server(), CANDIDATE_LOG),
            () -> startReference(session, plan),
            plan.against(),
            session.plan.workload(),
            plan.metrics(),
            Question.noSlower(plan.detect()),
            plan.budgetSeconds(),
            shareAnAddress(session.server(), plan.reference())
                ? Contest.Style.ONE_AT_A_TIME
                : Contest.Style.FINEST);
    Result result = PairedComparison.run(contest, session.progress);
    ledger.comparison = result.comparison();
    ledger.warnings.addAll(result.warnings());
    Disk.replace(
        ledger.file(PairRow.FILE_NAME),
        PairRow.of(result).stream().map(row -> Json.line(row) + "\n").collect(joining()));
    return result.verdicts();
  }

  private static Rig startReference(Session session, ComparisonPlan plan) {
    try {
      return start(session, plan.reference(), REFERENCE_LOG);
    } catch (TokenbandException e) {
      throw new TokenbandException(
          "The reference, " + plan.against() + ", did not start. " + e.getMessage(), e);
    }
  }

  private static Rig start(Session session, ServerPlan server, String log) {
    Rig rig = session.bench.start(server, log);
    if (rig.server().process().isPresent()) {
      session.ledger.fences.add(rig.server().fences());
    }
    return rig;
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
