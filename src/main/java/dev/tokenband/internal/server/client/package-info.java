/** Requests, responses and their verification, in terms that hold for every server. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.server.client;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
