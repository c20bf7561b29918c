package dev.tokenband.testing;

import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Recount;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import java.util.List;
import java.util.Optional;

/** A real engine, for tests that replace one of its methods. */
public class ForwardingClient implements InferenceClient {
  private final InferenceClient client;

  public ForwardingClient(InferenceClient client) {
    this.client = client;
  }

  @Override
  public Prompt prompt(int tokens, int serial) {
    return client.prompt(tokens, serial);
  }

  @Override
  public Response generate(Request request, StreamObserver observer) {
    return client.generate(request, observer);
  }

  @Override
  public Verification verify(Request request, Response response) {
    return client.verify(request, response);
  }

  @Override
  public Optional<Recount> recount(Response response) {
    return client.recount(response);
  }

  @Override
  public List<String> checks() {
    return client.checks();
  }
}
