/** Servers in containers, through the docker or podman program. */
@API(status = API.Status.INTERNAL, since = "0.3.0")
@NullMarked
package dev.tokenband.internal.host.container;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
