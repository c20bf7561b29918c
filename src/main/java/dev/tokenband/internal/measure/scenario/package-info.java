/** What is sent. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.measure.scenario;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
