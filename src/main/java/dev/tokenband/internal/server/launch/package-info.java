/** What all kinds of server share: starting, readiness, and diagnosing an exit. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.server.launch;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
