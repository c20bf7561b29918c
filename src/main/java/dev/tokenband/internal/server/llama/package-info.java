/** A server's command line, start, readiness and stop. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.server.llama;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
