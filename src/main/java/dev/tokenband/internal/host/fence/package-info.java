/** The lock, network namespace, cgroup and lifeline around a server process. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.host.fence;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
