package dev.tokenband.internal.core.plan;

import dev.tokenband.internal.support.Secrets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that a test expects. Null is what it leaves out. */
public record Expectations(
    List<Band> bands,
    @Nullable BuildExpectation build,
    @Nullable DraftExpectation draft,
    @Nullable PlacementExpectation placement,
    @Nullable ComparisonPlan comparison,
    @Nullable BaselinePlan baseline) {
  public static final Expectations NONE = new Expectations(List.of(), null, null, null, null, null);

  /** The secrets of the server under test and of its reference. */
  public Secrets secretsWith(ServerPlan server) {
    return comparison == null
        ? server.secrets()
        : server.secrets().and(comparison.reference().secrets());
  }
}
