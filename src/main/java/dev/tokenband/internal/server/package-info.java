/** Starts the servers of one test, whatever their kind. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.server;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
