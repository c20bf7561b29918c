/** HTTP and server-sent events over TCP, TLS and Unix sockets. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.support.http;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
