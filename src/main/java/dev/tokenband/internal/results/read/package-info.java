/** Reads, audits and compares result files: Tokenband's and other tools'. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.results.read;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
