/** Sustained parallel streams over one shared window. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.measure.load;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
