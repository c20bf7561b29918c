/** The staged search over server flags. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.run.sweep;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
