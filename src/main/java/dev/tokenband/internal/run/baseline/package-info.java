/** Records bands on a kind of machine, and holds later runs against them. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.run.baseline;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
