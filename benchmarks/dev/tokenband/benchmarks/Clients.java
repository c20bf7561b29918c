package dev.tokenband.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.host.telemetry.Span;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ResponseChecks;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.server.llama.RunningLlama;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.http.Http;
import dev.tokenband.testing.ForwardingClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** The ways to send a request whose effects on decoding are compared. */
enum Clients implements UnaryOperator<ServerHandle> {
  /** Streamed, stamped and metered, as a test measures. */
  TOKENBAND {
    @Override
    public ServerHandle apply(ServerHandle handle) {
      return new ServerHandle(handle.server(), new Watched(handle));
    }
  },
  /** One reply at the end, and nothing watching. */
  BARE {
    @Override
    public ServerHandle apply(ServerHandle handle) {
      return new ServerHandle(handle.server(), new Unwatched(handle, false));
    }
  },
  /** Streamed, but only drained: what any streaming client costs the server. */
  DRAINED {
    @Override
    public ServerHandle apply(ServerHandle handle) {
      return new ServerHandle(handle.server(), new Unwatched(handle, true));
    }
  };

  /** The sampler runs for this side's requests only, and ticks as each begins. */
  private static final class Watched extends ForwardingClient {
    private final ServerProcess process;

    Watched(ServerHandle handle) {
      super(handle.client());
      process = handle.server().process().orElseThrow();
    }

    @Override
    public Response generate(Request request, StreamObserver observer) {
      try (Telemetry telemetry = Telemetry.start(Setting.FOLDER)) {
        telemetry.watch(process);
        Span span = telemetry.begin("burst");
        Response response = super.generate(request, (nanos, tokens) -> span.firstToken());
        span.end();
        return response;
      }
    }
  }

  /** Asks for the same sampling, and reads only the server's closing words. */
  private static final class Unwatched extends ForwardingClient {
    private static final Duration LIMIT = Duration.ofMinutes(1);

    private final RunningLlama server;
    private final boolean streamed;
    private byte[] lastEvent;

    Unwatched(ServerHandle handle, boolean streamed) {
      super(handle.client());
      server = (RunningLlama) handle.server();
      this.streamed = streamed;
    }

    @Override
    public Response generate(Request request, StreamObserver observer) {
      ObjectNode body =
          Json.object()
              .put("temperature", 0)
              .put("seed", 0)
              .put("ignore_eos", true)
              .put("id_slot", 0)
              .put("n_predict", request.tokens())
              .put("cache_prompt", request.cached())
              .put("stream", streamed);
      request.prompt().ids().forEach(body.putArray("prompt")::add);
      ArrayNode banned = body.putArray("logit_bias");
      server.model().unprintableTokens().forEach(id -> banned.addArray().add(id).add(false));
      long sent = System.nanoTime();
      JsonNode reply = send(body);
      long received = System.nanoTime();
      JsonNode timings = reply.path("timings");
      int tokens = timings.path("predicted_n").asInt();
      ServerReport report =
          new ServerReport(
              null,
              reply.path("tokens_evaluated").asInt(),
              timings.path("prompt_n").asInt(),
              null,
              tokens,
              timings.path("prompt_ms").asDouble(),
              timings.path("predicted_ms").asDouble(),
              null,
              null,
              reply.path("truncated").asBoolean(),
              null);
      return new Response(
          sent,
          received,
          received,
          1,
          tokens,
          tokens,
          reply.path("content").asText(),
          List.of(),
          report);
    }

    private JsonNode send(ObjectNode body) {
      Http http = new Http(server.endpoint());
      if (!streamed) {
        return http.post("/completion", body, LIMIT).json();
      }
      http.stream(
          "/completion",
          body,
          () -> LIMIT,
          (nanos, data, offset, length) ->
              lastEvent = Arrays.copyOfRange(data, offset, offset + length));
      try {
        return Json.parse(lastEvent, 0, lastEvent.length);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public Verification verify(Request request, Response response) {
      return new Verification(
          ResponseChecks.identity(request, response.report()),
          ResponseChecks.count(request, response),
          null,
          null);
    }
  }
}
