/** Pure functions from measurements and expectations to verdicts. No I/O, no clock. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.core.judge;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
