/** What was measured, as plain records that map one to one to the stored JSON. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.core.result;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
