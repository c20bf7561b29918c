package dev.tokenband.internal.server.openai;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.server.client.Answer;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.http.Http;
import dev.tokenband.internal.support.http.RefusedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads a whole reply into an {@link Answer}. */
final class AnswerReader {
  /** Servers spell special tokens and parts of characters in different ways, or not at all. */
  private static final Pattern UNSPELLED = Pattern.compile("^<[^ <>]+>$|\uFFFD");

  private static final double KEPT_STEPS = 1e4;

  private AnswerReader() {}

  /** Empty for a refusal. No error's text is kept, since it may quote a user's request. */
  static Optional<Answer> of(Http.Reply reply, Function<JsonNode, Answer> reader) {
    JsonNode json;
    try {
      json = reply.json();
    } catch (TokenbandException e) {
      boolean broke = reply.status() == 500 && !(e instanceof RefusedException);
      return broke ? Optional.of(Answer.FAILED) : Optional.empty();
    }
    return Optional.of(reader.apply(json));
  }

  static Answer completion(JsonNode reply) {
    JsonNode choice = reply.at("/choices/0");
    JsonNode message = choice.path("message");
    String text =
        message.path(message.hasNonNull("reasoning") ? "reasoning" : "reasoning_content").asText("")
            + message.path("content").asText("")
            + message.at("/tool_calls/0/function/name").asText("")
            + message.at("/tool_calls/0/function/arguments").asText("")
            + choice.path("text").asText("");
    return new Answer(
        text,
        tokens(choice.path("logprobs")),
        List.of(),
        reply.at("/usage/prompt_tokens").asInt(),
        choice.path("finish_reason").asText().equals("length")
            ? Answer.Ending.CUT_OFF
            : Answer.Ending.BY_ITSELF);
  }

  /** In the form of the chat route, or in the older one of the plain route. */
  private static List<Answer.Token> tokens(JsonNode logprobs) {
    List<Answer.Token> tokens = new ArrayList<>();
    for (JsonNode position : logprobs.path("content")) {
      Map<String, Double> likeliest = new HashMap<>();
      position
          .path("top_logprobs")
          .forEach(each -> add(likeliest, each.path("token").asText(), each.path("logprob")));
      tokens.add(new Answer.Token(spelling(position.path("token").asText()), likeliest));
    }
    for (JsonNode token : logprobs.path("tokens")) {
      Map<String, Double> likeliest = new HashMap<>();
      logprobs
          .path("top_logprobs")
          .path(tokens.size())
          .forEachEntry((text, logprob) -> add(likeliest, text, logprob));
      tokens.add(new Answer.Token(spelling(token.asText()), likeliest));
    }
    return tokens;
  }

  /** Tokens that are spelled alike count as one. JSON spells NaN as null. */
  private static void add(Map<String, Double> likeliest, String token, JsonNode logprob) {
    if (logprob.isNumber() && Double.isFinite(logprob.asDouble())) {
      likeliest.merge(
          spelling(token),
          rounded(logprob.asDouble()),
          (a, b) -> rounded(Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)))));
    }
  }

  private static double rounded(double logprob) {
    return Math.rint(logprob * KEPT_STEPS) / KEPT_STEPS;
  }

  private static String spelling(String token) {
    return UNSPELLED.matcher(token).replaceAll("");
  }
}
