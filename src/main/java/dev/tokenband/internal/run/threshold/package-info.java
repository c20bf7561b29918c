/** Checks against fixed expectations: bands, and facts about the set-up. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.run.threshold;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
