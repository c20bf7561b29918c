/** Compares two servers on pairs of samples. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.run.compare;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
