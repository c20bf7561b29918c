/** From finished requests to the figures of each metric. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.measure.metric;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
