/** Writes the embedded models and reads a model's header. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.server.llama.gguf;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
