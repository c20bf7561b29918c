/** The check-up: a standard set of experiments, sized to the server, and its diagnosis. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.run.checkup;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
