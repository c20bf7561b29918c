/** Reads users' request files and traces, one row at a time. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.measure.requestfile;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
