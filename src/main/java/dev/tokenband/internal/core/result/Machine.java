package dev.tokenband.internal.core.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The machine that ran a test.
 *
 * @param kind a stable, readable key that machines of the same hardware share
 * @param cpuFeatures the vector instructions that the CPU offers, as llama.cpp names them
 * @param loadAverage over the minute before the test
 */
public record Machine(
    String kind,
    String os,
    String cpu,
    int cores,
    List<String> cpuFeatures,
    @Nullable Long cpuCacheBytes,
    long memoryMib,
    List<String> gpus,
    @Nullable Double loadAverage) {}
