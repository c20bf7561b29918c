package dev.tokenband.internal.server.launch;

import dev.tokenband.internal.server.client.InferenceClient;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A ready server, with the ways to talk to it. Closing it stops the server. */
public final class ServerHandle implements AutoCloseable {
  private final RunningServer server;
  private final InferenceClient client;
  private final Supplier<InferenceClient> connectPublic;
  private final SavedContexts savedContexts;
  private @Nullable InferenceClient publicClient;

  /** For a server that has only its public routes. */
  public ServerHandle(RunningServer server, InferenceClient client) {
    this(server, client, () -> client, SavedContexts.NONE);
  }

  public ServerHandle(
      RunningServer server,
      InferenceClient client,
      Supplier<InferenceClient> connectPublic,
      SavedContexts savedContexts) {
    this.server = server;
    this.client = client;
    this.connectPublic = connectPublic;
    this.savedContexts = savedContexts;
  }

  /** The same clients, for a wrapper around this server. */
  public ServerHandle with(RunningServer wrapper) {
    return new ServerHandle(wrapper, client, connectPublic, savedContexts);
  }

  public RunningServer server() {
    return server;
  }

  /** The client that can verify the most, which on llama-server sends and receives token ids. */
  public InferenceClient client() {
    return client;
  }

  /** The client that takes the way of users' programs: text in, and the server picks the slot. */
  public InferenceClient publicClient() {
    if (publicClient == null) {
      publicClient = connectPublic.get();
    }
    return publicClient;
  }

  public SavedContexts savedContexts() {
    return savedContexts;
  }

  @Override
  public void close() {
    server.close();
  }
}
