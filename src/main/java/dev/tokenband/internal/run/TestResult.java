package dev.tokenband.internal.run;

import dev.tokenband.internal.core.result.TestReceipt;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How one test ended.
 *
 * @param failure null for a pass. A miss is an {@link AssertionError}, nothing to judge a {@link
 *     VoidException}, and a fault a {@link TokenbandException}
 * @param missed whether an expectation was missed, also if the test then ended as an error
 */
public record TestResult(
    TestReceipt receipt, Path file, @Nullable Throwable failure, boolean missed) {}
