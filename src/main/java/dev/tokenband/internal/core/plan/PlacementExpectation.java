package dev.tokenband.internal.core.plan;

import dev.tokenband.Placement;

/** Where the weights must be. A {@code minGpuMib} of 0 expects no particular amount. */
public record PlacementExpectation(Placement placement, int minGpuMib) {
  public PlacementExpectation {
    Require.atLeast("@ExpectPlacement minGpuMiB", minGpuMib, 0);
    Require.that(
        placement != Placement.CPU || minGpuMib == 0,
        "@ExpectPlacement(CPU) cannot have a minGpuMiB. Remove it, or expect HYBRID or GPU.");
  }
}
