/** Options to a plan or a file job, verdicts to exit codes. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.frontend.cli;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
