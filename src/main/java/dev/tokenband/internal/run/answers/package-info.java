/** Compares what two servers answer. */
@API(status = API.Status.INTERNAL, since = "0.3.0")
@NullMarked
package dev.tokenband.internal.run.answers;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
