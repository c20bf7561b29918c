/** Reads YAML files of tests into the builder. Only the command-line jar carries its parser. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.frontend.yaml;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
