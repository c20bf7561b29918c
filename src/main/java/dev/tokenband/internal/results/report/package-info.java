/** Tables and pages. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.results.report;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
