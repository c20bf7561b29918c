/** The one way to measure: a scenario, under a load, into metric recorders. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.measure;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
