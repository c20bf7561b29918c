package dev.tokenband.internal.server.llama;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.server.launch.Readiness;
import dev.tokenband.internal.server.log.LogReader;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.UserPaths;
import dev.tokenband.internal.support.http.Http;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What a ready llama-server says about itself, in its log and over its API. */
record LlamaState(
    ServerFacts facts, Path modelPath, OptionalInt cellsPerSlot, @Nullable Boolean slotsSpeculate) {
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final double LOG_LAG_SECONDS = 2;

  static LlamaState read(Http http, Path log, List<String> userFlags) {
    JsonNode props = http.get("/props", LIMIT).json();
    JsonNode cells = props.at("/default_generation_settings/n_ctx");
    JsonNode model =
        props.has("model_path")
            ? props.get("model_path")
            : props.at("/default_generation_settings/model");
    Boolean speculate = slotsSpeculate(http);
    return new LlamaState(
        facts(log, userFlags),
        UserPaths.of("The server's model", model.asText()),
        cells.asInt() > 0 ? OptionalInt.of(cells.asInt()) : OptionalInt.empty(),
        speculate);
  }

  private static @Nullable Boolean slotsSpeculate(Http http) {
    Http.Reply reply = http.get("/slots", LIMIT);
    JsonNode speculative = reply.status() == 200 ? reply.json().at("/0/speculative") : null;
    return (speculative != null && speculative.isBoolean()) ? speculative.asBoolean() : null;
  }

  /** The server logs on a thread of its own, so /health can answer before the last lines arrive. */
  private static ServerFacts facts(Path log, List<String> userFlags) {
    long started = System.nanoTime();
    ServerFacts facts = LogReader.read(log, userFlags);
    while (!facts.shownReady() && Numbers.secondsSince(started) < LOG_LAG_SECONDS) {
      Readiness.pause(20);
      facts = LogReader.read(log, userFlags);
    }
    return facts;
  }
}
