/** Reads what a llama-server log proves. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.server.log;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
