package dev.tokenband.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.fence.ServerProcess;
import dev.tokenband.internal.http.Http;
import dev.tokenband.internal.measure.Ask;
import dev.tokenband.internal.measure.Checked;
import dev.tokenband.internal.measure.Checks;
import dev.tokenband.internal.measure.Generation;
import dev.tokenband.internal.measure.Rig;
import dev.tokenband.internal.measure.ServerReport;
import dev.tokenband.internal.measure.StreamObserver;
import dev.tokenband.internal.server.RunningLlama;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.telemetry.Span;
import dev.tokenband.internal.telemetry.Telemetry;
import dev.tokenband.testing.ForwardingEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/** The ways to send a request whose effects on decoding are compared. */
enum Clients implements UnaryOperator<Rig> {
  /** Streamed, stamped and metered, as a test measures. */
  TOKENBAND {
    @Override
    public Rig apply(Rig rig) {
      return new Rig(rig.server(), new Watched(rig));
    }
  },
  /** One reply at the end, and nothing watching. */
  BARE {
    @Override
    public Rig apply(Rig rig) {
      return new Rig(rig.server(), new Unwatched(rig, false));
    }
  },
  /** Streamed, but only drained: what any streaming client costs the server. */
  DRAINED {
    @Override
    public Rig apply(Rig rig) {
      return new Rig(rig.server(), new Unwatched(rig, true));
    }
  };

  /** The sampler runs for this side's requests only, and ticks as each begins. */
  private static final class Watched extends ForwardingEngine {
    private final ServerProcess process;

    Watched(Rig rig) {
      super(rig.engine());
      process = rig.server().process().orElseThrow();
    }

    @Override
    public Generation generate(Ask ask, StreamObserver observer) {
      try (Telemetry telemetry = Telemetry.start(Setting.FOLDER)) {
        telemetry.watch(process);
        Span span = telemetry.begin("burst");
        Generation generation = super.generate(ask, (nanos, tokens) -> span.firstToken());
        span.end();
        return generation;
      }
    }
  }

  /** Asks for the same sampling, and reads only the server's closing words. */
  private static final class Unwatched extends ForwardingEngine {
    private static final Duration LIMIT = Duration.ofMinutes(1);

    private final RunningLlama server;
    private final boolean streamed;
    private byte[] lastEvent;

    Unwatched(Rig rig, boolean streamed) {
      super(rig.engine());
      server = (RunningLlama) rig.server();
      this.streamed = streamed;
    }

    @Override
    public Generation generate(Ask ask, StreamObserver observer) {
      ObjectNode request =
          Json.object()
              .put("temperature", 0)
              .put("seed", 0)
              .put("ignore_eos", true)
              .put("id_slot", 0)
              .put("n_predict", ask.tokens())
              .put("cache_prompt", ask.cached())
              .put("stream", streamed);
      ask.prompt().ids().forEach(request.putArray("prompt")::add);
      ArrayNode banned = request.putArray("logit_bias");
      server.model().unprintableTokens().forEach(id -> banned.addArray().add(id).add(false));
      long sent = System.nanoTime();
      JsonNode reply = send(request);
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
      return new Generation(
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

    private JsonNode send(ObjectNode request) {
      Http http = new Http(server.endpoint());
      if (!streamed) {
        return http.post("/completion", request, LIMIT).json();
      }
      http.stream(
          "/completion",
          request,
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
    public Checked verify(Ask ask, Generation generation) {
      return new Checked(
          Checks.identity(ask, generation.report()), Checks.count(ask, generation), null, null);
    }
  }
}
