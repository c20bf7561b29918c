package dev.tokenband.internal.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Metric;
import dev.tokenband.Server;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.Serials;
import dev.tokenband.internal.measure.SeriesMeasurer;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.server.launch.RunningServer;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Endpoint;
import dev.tokenband.internal.support.http.Http;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;

/** The server under test, as a test method sees it. */
final class LiveServer implements Server {
  private final Supplier<ServerUnderTest> server;

  private final Serials serials = new Serials(-100_000, -1);

  private record Figures(double decodeTokS, double prefillTokS, double ttftMs)
      implements Measurement {}

  LiveServer(Supplier<ServerUnderTest> server) {
    this.server = server;
  }

  @Override
  public String get(String path) {
    return body(http -> http.get(rooted(path), limit()));
  }

  @Override
  public String post(String path, String json) {
    try {
      JsonNode request = Json.parse(json);
      return body(http -> http.post(rooted(path), request, limit()));
    } catch (JsonProcessingException e) {
      throw new TokenbandException(
          "The body for " + path + " is not JSON: " + e.getOriginalMessage() + ". Correct it.", e);
    }
  }

  private String body(Function<Http, Http.Reply> request) {
    Http http = new Http(endpoint());
    Http.Reply reply = server.get().use(running -> request.apply(http));
    // Asking a failed reply for its JSON throws the error that names the status.
    return reply.status() / 100 == 2 ? reply.text() : reply.json().toString();
  }

  private static String rooted(String path) {
    return path.startsWith("/") ? path : "/" + path;
  }

  private Duration limit() {
    return server.get().serverPlan().startup();
  }

  @Override
  public synchronized Measurement measure(int context, int tokens) {
    if (context < 2 || tokens < 2) {
      throw new TokenbandException(
          "A run needs a context and an output of 2 tokens or more. Raise them.");
    }
    ServerUnderTest live = server.get();
    Experiment experiment =
        new Experiment(
            Experiment.Purpose.DECODE,
            new FreshPrompts(context, tokens),
            new OneAtATime(),
            List.of(Metric.DECODE, Metric.PREFILL, Metric.TTFT_MS),
            1);
    SeriesMeasurer.Taken run = live.measure(measurer -> measurer.take(experiment, 0, serials));
    Sample sample = run.sample();
    if (sample.failure() != null) {
      throw running().explain(sample.failure());
    }
    if (sample.doubt() != null) {
      throw voided(context, sample.doubt().text());
    }
    if (live.testPlan().fences().mustBeQuiet() && sample.disturbance() != null) {
      throw voided(context, run.name() + " was disturbed: " + sample.disturbance());
    }
    return new Figures(
        sample.median(Metric.DECODE).orElseThrow(),
        sample.median(Metric.PREFILL).orElseThrow(),
        sample.median(Metric.TTFT_MS).orElseThrow());
  }

  private static VoidException voided(int context, String why) {
    Cell cell = new Cell(Metric.DECODE, context, 1);
    return new VoidException(Verdict.of(Outcome.VOID, cell.describe(), why).message());
  }

  @Override
  public URI uri() {
    return endpoint().base();
  }

  @Override
  public Optional<Path> socket() {
    return Optional.ofNullable(endpoint().socket());
  }

  @Override
  public Optional<String> apiKey() {
    return Optional.of(endpoint().apiKey()).filter(key -> !key.isEmpty());
  }

  @Override
  public OptionalLong pid() {
    return running().process().stream().mapToLong(ServerProcess::pid).findFirst();
  }

  private Endpoint endpoint() {
    return running().endpoint();
  }

  private synchronized RunningServer running() {
    return server.get().handle().server();
  }

  @Override
  public String toString() {
    return "the server under test";
  }
}
