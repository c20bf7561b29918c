/** The files that a test writes for other tools: registry records and sweep.json. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.results.write;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
