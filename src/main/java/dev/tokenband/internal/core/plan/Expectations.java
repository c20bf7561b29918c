package dev.tokenband.internal.core.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A test's fixed expectations, which also decide whether a sweep's candidate may win. */
public record Expectations(
    List<Band> bands,
    @Nullable BuildExpectation build,
    @Nullable DraftExpectation draft,
    @Nullable PlacementExpectation placement,
    List<FactExpectation> facts) {
  public static final Expectations NONE = new Expectations(List.of(), null, null, null, List.of());
}
