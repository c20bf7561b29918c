package dev.tokenband.internal.server.openai;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.plan.RequestFields;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What can be proved of requests whose lengths are not ours to fix: those with a natural stop, and
 * those that leave the cache as deployed. Each method returns its doubt, or null.
 */
final class TrafficChecks {
  private static final double LEAST_SHARE_OF_ESTIMATE = 0.7;
  private static final Set<String> FINISHED = Set.of("stop", "tool_calls", "function_call");

  private TrafficChecks() {}

  /** The server cut nothing from a prompt whose length we can only estimate. */
  static @Nullable String wholePrompt(Request request, ServerReport report) {
    Integer seen = report.promptTokens();
    if (seen == null) {
      return "the server did not say how long the prompt was";
    }
    if (request.followUp() && seen <= request.seenTokens()) {
      return "the chat grew, but the server saw %s prompt tokens after %s, so it drops messages; raise its context size"
          .formatted(seen, request.seenTokens());
    }
    int estimate = request.prompt().tokens();
    return seen >= (int) (LEAST_SHARE_OF_ESTIMATE * estimate)
        ? null
        : "the server saw %s prompt tokens of about %s, so it truncates prompts; raise its context size"
            .formatted(seen, estimate);
  }

  /** The request with the length that the model chose, where it was free to end its answer. */
  static Request asAnswered(Request request, ServerReport report) {
    Integer produced = report.outputTokens();
    boolean finished = FINISHED.contains(String.valueOf(report.stopReason()));
    return request.naturalStop() && finished && produced != null && produced < request.tokens()
        ? request.withTokens(produced)
        : request;
  }

  /** The answer has the form that the fields demand, so the server did not ignore them. */
  static @Nullable String form(Request request, Response response) {
    ObjectNode fields = Json.object().setAll(request.fields());
    if (response.reply().callsTool()) {
      return null;
    }
    boolean cut = !FINISHED.contains(String.valueOf(response.report().stopReason()));
    if (RequestFields.demandsToolCall(fields)) {
      return "tool_choice demands a tool call, but the answer has none; check that the model's"
          + " chat template supports tools"
          + (cut ? ", and that the token limit leaves room for the call" : "");
    }
    return RequestFields.demandsJson(fields) && !isJson(response.reply().content(), cut)
        ? "the request demands JSON, but the answer is none, so the server ignores that field"
        : null;
  }

  /** An answer that was {@code cut} at the limit need only begin as JSON does. */
  private static boolean isJson(String text, boolean cut) {
    byte[] bytes = text.getBytes(UTF_8);
    try (JsonParser parser = Json.FACTORY.createNonBlockingByteArrayParser()) {
      ByteArrayFeeder feeder = (ByteArrayFeeder) parser.getNonBlockingInputFeeder();
      feeder.feedInput(bytes, 0, bytes.length);
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.NOT_AVAILABLE) {
          if (cut) {
            return true;
          }
          feeder.endOfInput();
        }
      }
      return !text.isBlank();
    } catch (IOException notJson) {
      return false;
    }
  }
}
