package dev.tokenband.internal.server.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/**
 * What a server says that it is set up for. Null is what it does not say.
 *
 * @param context the most tokens of one request
 * @param streams how many requests it serves at once
 * @param adapter the fields with which a request asks for its first LoRA adapter
 */
public record Capacity(
    @Nullable Integer context, @Nullable Integer streams, @Nullable ObjectNode adapter) {
  public static final Capacity UNKNOWN = new Capacity(null, null, null);
}
