/** Paired comparison of two servers, in short interleaved bursts over several starts. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.run.compare;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
