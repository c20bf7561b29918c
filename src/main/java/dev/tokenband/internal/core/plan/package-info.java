/** What to run and what to expect, as plain validated records. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.core.plan;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
