package dev.tokenband.internal.server.openai;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.plan.RequestFields;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Whether an answer has the form that its request demands. A server that ignores the demand does
 * less work.
 */
final class AnswerForm {
  private static final List<String> SCHEMAS =
      List.of(
          "/response_format/json_schema/schema",
          "/response_format/schema",
          "/json_schema",
          "/guided_json",
          "/structured_outputs/json");
  private static final Map<String, String> OPENINGS =
      Map.of("object", "{", "array", "[", "string", "\"");
  private static final String IGNORED = ", so the server ignores that field";

  private final ObjectNode fields;
  private final Response response;
  private final String text;
  private final boolean cut;

  private AnswerForm(Request request, Response response) {
    this.response = response;
    fields = Json.object().setAll(request.fields());
    text = response.reply().content();
    cut = !TrafficChecks.finished(response.report());
  }

  /** Null where nothing speaks against it. */
  static @Nullable String doubt(Request request, Response response) {
    return response.reply().callsTool() ? null : new AnswerForm(request, response).doubt();
  }

  private @Nullable String doubt() {
    if (RequestFields.demandsToolCall(fields)) {
      return "tool_choice demands a tool call, but the answer has none; check that the model's chat template supports tools"
          + (cut ? ", and that the token limit leaves room for the call" : "");
    }
    if (RequestFields.constrainsText(fields) && text.isBlank() && !response.text().isBlank()) {
      return "the answer is all thinking, to which no schema or grammar applies; turn thinking off in @Workload request, or raise tokens";
    }
    if (RequestFields.demandsJson(fields) && !isJson()) {
      return "the request demands JSON, but the answer is none" + IGNORED;
    }
    String type =
        fields.at("/response_format/type").asText().equals("json_object")
                && first(SCHEMAS).isMissingNode()
            ? "object"
            : first(SCHEMAS).path("type").asText();
    if (!text.isBlank() && !text.strip().startsWith(OPENINGS.getOrDefault(type, ""))) {
      return "the request demands a JSON " + type + ", but the answer is none" + IGNORED;
    }
    JsonNode choices = first(List.of("/guided_choice", "/structured_outputs/choice"));
    JsonNode regex = first(List.of("/guided_regex", "/structured_outputs/regex", "/regex"));
    boolean chosen =
        choices.isEmpty()
            || choices
                .valueStream()
                .map(JsonNode::asText)
                .anyMatch(
                    choice -> cut ? choice.startsWith(text) : choice.strip().equals(text.strip()));
    return chosen && (!regex.isTextual() || fits(regex.asText()))
        ? null
        : "the answer is none that the request's "
            + (chosen ? "regex" : "choices")
            + " would allow"
            + IGNORED
            + "; vLLM now takes it under structured_outputs";
  }

  private JsonNode first(List<String> places) {
    return places.stream()
        .map(fields::at)
        .filter(value -> !value.isMissingNode() && !value.isNull())
        .findFirst()
        .orElse(Json.MAPPER.missingNode());
  }

  /** A pattern that Java cannot read or follow proves nothing against the answer. */
  private boolean fits(String regex) {
    try {
      Matcher match = Pattern.compile(regex, Pattern.UNICODE_CHARACTER_CLASS).matcher(text);
      return match.matches() || (cut && match.hitEnd()) || match.reset(text.strip()).matches();
    } catch (PatternSyntaxException | StackOverflowError foreign) {
      return true;
    }
  }

  /** An answer that was cut at the limit need only begin as JSON does. */
  private boolean isJson() {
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

  /** No answer can be held against a grammar, so the field must be one that this engine reads. */
  static @Nullable String unreadGrammar(Request request, Dialect engine) {
    Set<String> unread =
        switch (engine) {
          case VLLM -> Set.of("grammar", "guided_grammar", "ebnf");
          case SGLANG -> Set.of("grammar", "guided_grammar", "structured_outputs");
          case LLAMA_CPP -> Set.of("guided_grammar", "ebnf", "structured_outputs");
          case OTHER, STRICT, REASONING -> Set.of();
        };
    return request.fields().keySet().stream()
        .filter(unread::contains)
        .findFirst()
        .map(
            field ->
                "this server ignores the field "
                    + field
                    + "; a grammar goes under structured_outputs for vLLM, ebnf for SGLang, and grammar for llama-server")
        .orElse(null);
  }
}
