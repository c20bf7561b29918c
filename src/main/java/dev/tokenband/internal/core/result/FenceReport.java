package dev.tokenband.internal.core.result;

import dev.tokenband.Fence;
import java.util.Map;
import java.util.Set;

/** Which fences held, and why each of the others did not. */
public record FenceReport(Set<Fence> held, Map<Fence, String> missed) {}
