/** Describes the machine, meters a server's processes, and notices other load. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.host.telemetry;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
