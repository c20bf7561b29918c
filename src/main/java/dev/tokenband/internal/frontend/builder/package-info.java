/** Turns what the builder was given into a validated test definition. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.frontend.builder;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
