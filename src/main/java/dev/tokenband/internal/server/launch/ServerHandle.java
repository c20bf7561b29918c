package dev.tokenband.internal.server.launch;

import dev.tokenband.internal.server.client.InferenceClient;

/** A ready server with the engine that speaks its dialect. Closing it stops the server. */
public record ServerHandle(RunningServer server, InferenceClient client) implements AutoCloseable {
  @Override
  public void close() {
    server.close();
  }
}
