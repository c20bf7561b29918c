/** What a check is, what it is given and what it returns. */
@API(status = API.Status.INTERNAL, since = "0.2.0")
@NullMarked
package dev.tokenband.internal.run.check;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
