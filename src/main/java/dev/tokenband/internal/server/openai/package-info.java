/** Servers that speak the OpenAI API: attaching, starting and measuring. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.server.openai;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
