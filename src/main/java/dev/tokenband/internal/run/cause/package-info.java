/** Finds, by experiment, the build and the settings behind a regression. */
@API(status = API.Status.INTERNAL, since = "0.3.0")
@NullMarked
package dev.tokenband.internal.run.cause;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
