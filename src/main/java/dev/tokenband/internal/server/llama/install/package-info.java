/** Finds or installs a server binary. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.server.llama.install;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
