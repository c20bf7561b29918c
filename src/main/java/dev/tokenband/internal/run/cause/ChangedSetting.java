package dev.tokenband.internal.run.cause;

import dev.tokenband.internal.core.plan.ServerPlan;
import java.util.function.UnaryOperator;

/**
 * One way in which the bad set-up differs from the good one.
 *
 * @param name such as "-t 1, in place of -t 8"
 * @param remedy such as "with -t 8"
 */
record ChangedSetting(String name, String remedy, UnaryOperator<ServerPlan> revert) {}
