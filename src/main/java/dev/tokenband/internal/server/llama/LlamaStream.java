package dev.tokenband.internal.server.llama;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.server.client.Reply;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.TokenArrivals;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.EventListener;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the events of one /completion stream. */
final class LlamaStream implements EventListener {
  private final StreamObserver observer;
  private final StringBuilder text = new StringBuilder();
  private final List<Integer> ids = new ArrayList<>();
  private final TokenArrivals arrivals;
  private boolean heard;
  private @Nullable JsonNode ending;

  LlamaStream(StreamObserver observer) {
    this.observer = observer;
    // Only the chunks of one read count as a burst: the server's clock shows any other buffering.
    arrivals = new TokenArrivals(observer, 1);
  }

  @Override
  public void event(long arrivalNanos, byte[] data, int offset, int length) {
    JsonNode event = parse(data, offset, length);
    heard = true;
    JsonNode progress = event.path("prompt_progress");
    if (event.path("stop").asBoolean()) {
      ending = event;
    } else if (progress.isObject() && event.path("tokens_predicted").asInt() == 0) {
      observer.prefilled(progress.path("processed").asInt(), progress.path("total").asInt());
    } else if (!event.path("tokens").isEmpty() || !event.path("content").asText().isEmpty()) {
      output(arrivalNanos, event);
    }
  }

  private void output(long arrivalNanos, JsonNode event) {
    text.append(event.path("content").asText());
    for (JsonNode id : event.path("tokens")) {
      ids.add(id.asInt());
    }
    // A token that ends inside a character sends no chunk, so the server's count can run ahead.
    int tokens = Math.max(ids.size(), event.path("tokens_predicted").asInt());
    arrivals.add(arrivalNanos, tokens, text.length());
  }

  private static JsonNode parse(byte[] data, int offset, int length) {
    try {
      return Json.parse(data, offset, length);
    } catch (IOException e) {
      throw new TokenbandException(
          "The server streamed an event that is not JSON. Check that the binary is a llama-server.");
    }
  }

  boolean heard() {
    return heard;
  }

  boolean decoding() {
    return arrivals.chunks() > 0;
  }

  Response response(long sentNanos) {
    if (ending == null) {
      throw new TokenbandException(
          "The server ended its stream after %s tokens, without the closing event. See the server's log."
              .formatted(arrivals.tokens()));
    }
    String answer = text.toString();
    return arrivals.response(
        sentNanos, answer, List.copyOf(ids), report(ending), new Reply(answer));
  }

  private static ServerReport report(JsonNode ending) {
    JsonNode timings = ending.path("timings");
    return new ServerReport(
        ending.path("model").textValue(),
        count(ending.path("tokens_evaluated")),
        count(timings.path("prompt_n")),
        ending.path("prompt").isTextual() ? echoHash(ending.path("prompt").asText()) : null,
        count(timings.path("predicted_n")),
        millis(timings.path("prompt_ms")),
        millis(timings.path("predicted_ms")),
        count(timings.path("draft_n")),
        count(timings.path("draft_n_accepted")),
        ending.path("truncated").asBoolean(),
        ending.path("stop_type").textValue());
  }

  /** Ignores spaces and broken characters, in which the echo and /detokenize differ. */
  static String echoHash(String prompt) {
    return Hashes.sha256(prompt.replace(" ", "").replace("\uFFFD", ""));
  }

  private static @Nullable Integer count(JsonNode value) {
    return value.isNumber() ? value.asInt() : null;
  }

  private static @Nullable Double millis(JsonNode value) {
    return value.isNumber() ? value.asDouble() : null;
  }
}
