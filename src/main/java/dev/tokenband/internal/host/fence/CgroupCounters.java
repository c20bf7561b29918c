package dev.tokenband.internal.host.fence;

import org.jspecify.annotations.Nullable;

/** A cgroup's running totals. Null is what its controllers do not offer. */
public record CgroupCounters(
    @Nullable Long cpuUsageUsec,
    @Nullable Long throttledUsec,
    @Nullable Long memoryBytes,
    @Nullable Long peakMemoryBytes) {}
