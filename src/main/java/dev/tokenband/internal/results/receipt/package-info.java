/** What a receipt implies but does not store. Readers, writers and reports share it. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.results.receipt;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
