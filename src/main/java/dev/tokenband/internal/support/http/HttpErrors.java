package dev.tokenband.internal.support.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.MessageConstraintException;

/**
 * Builds the error messages of one HTTP call: the cause, then what to do, and never the API key.
 */
record HttpErrors(Endpoint endpoint, String path, Secrets secrets) {
  private static final int LONGEST_QUOTE = 400;
  private static final Set<Integer> REFUSALS = Set.of(400, 404, 405, 413, 422, 501);

  /** Older llama-servers refuse with a 500, as in "tools param requires --jinja flag". */
  private static final Pattern LACKS_A_FEATURE =
      Pattern.compile("requires --[a-z]|(?i)not support|unsupported");

  private static final String SEE_LOG = "See the server's log.";

  String mask(String text) {
    return secrets.mask(text);
  }

  TokenbandException notConnected(IOException failure, Optional<Duration> exceeded) {
    if (failure instanceof SSLException && exceeded.isEmpty()) {
      return new TokenbandException(
          "TLS with %s failed: %s. Check that the port speaks TLS, that the certificate is for this"
                  .formatted(endpoint, reason(failure))
              + " host name, and that the JVM trusts its issuer (-Djavax.net.ssl.trustStore).",
          failure);
    }
    String reason = exceeded.map(limit -> "no answer in " + time(limit)).orElse(reason(failure));
    return new UnreachableException(
        "Cannot connect to %s: %s. Check that the server is running at that address."
            .formatted(endpoint, reason),
        failure);
  }

  TokenbandException noReply(Exception failure) {
    if (failure instanceof HttpException || failure instanceof MessageConstraintException) {
      // No cause is attached: its message quotes the server, unmasked.
      return fault(
          "did not answer in HTTP (" + reason(failure) + ")",
          "Check the port, and whether the URL needs https.");
    }
    return new UnreachableException(
        sentence(
            "closed the connection without a reply",
            "Check that the server is alive, and whether the URL needs https."),
        failure);
  }

  TokenbandException stalled(Duration limit) {
    return fault(
        "stalled: nothing useful arrived for " + time(limit),
        "The server is hung or overloaded. " + SEE_LOG);
  }

  TokenbandException cut() {
    return fault(
        "cut its reply short",
        "The server died, or a gateway closed the connection: see their logs and time limits.");
  }

  TokenbandException tooLong(int mebibytes) {
    return fault(
        "sent a reply of more than " + mebibytes + " MiB",
        "Check that the URL names an LLM server.");
  }

  TokenbandException notStreamed(String text) {
    return fault(
        "did not stream its answer" + saying(text),
        "Tokens cannot be timed without server-sent events: check that no gateway drops"
            + " \"stream\": true.");
  }

  TokenbandException notJson(String text) {
    return fault(
        isHtml(text) ? "answered with an HTML page instead of JSON" : "sent no JSON" + saying(text),
        "Check that the URL names the API, and not a web interface or a login page.");
  }

  TokenbandException reported(String text) {
    return fault("reported an error under status 200" + saying(text), SEE_LOG);
  }

  TokenbandException status(int status, String location, String text) {
    if (status / 100 == 3) {
      return fault(
          "answered " + status + ", a redirect to " + quote(location),
          "Redirects are not followed, so that the key and the prompts go only where you say. If"
              + " that address is right, use it as the URL.");
    }
    String advice =
        status == 400 && text.contains("output limit was reached")
            ? "The model's thinking uses up short answers. Turn it off in @Workload request, as with {\"reasoning_effort\": \"none\"}."
            : advice(status);
    String message = sentence("answered " + status + saying(text), advice);
    return REFUSALS.contains(status) || (status == 500 && LACKS_A_FEATURE.matcher(text).find())
        ? new RefusedException(message)
        : new TokenbandException(message);
  }

  private String advice(int status) {
    return switch (status) {
      case 401, 403 ->
          endpoint.apiKey().isEmpty()
              ? "It wants an API key: name the variable that holds it in apiKeyEnv."
              : "It refused the API key: check the key and its rights.";
      case 404, 405 -> "Check the URL's path and the model's name.";
      case 413 -> "Raise the gateway's limit on request size, or use a shorter context.";
      case 429 ->
          "It limits the request rate, and a failed request is never retried: raise the limit or"
              + " lower the concurrency.";
      case 502, 503, 504 -> "The server is loading, overloaded or down behind its gateway.";
      default ->
          status >= 500 ? SEE_LOG : "Check the model, the context and the extra request fields.";
    };
  }

  /** OpenAI, llama.cpp and Ollama send an error key; older vLLM and SGLang an error object. */
  static boolean isError(JsonNode json) {
    return json.hasNonNull("error") || json.path("object").asText().equals("error");
  }

  private String saying(String text) {
    if (isHtml(text)) {
      return " with an HTML page";
    }
    return text.isBlank() ? "" : " (" + quote(messageIn(text)) + ")";
  }

  private static String messageIn(String text) {
    try {
      JsonNode json = Json.parse(text);
      return Stream.of("/error/message", "/error", "/message", "/detail")
          .map(json::at)
          .filter(JsonNode::isTextual)
          .map(JsonNode::asText)
          .findFirst()
          // The JSON is written again, so that an escaped API key cannot slip past the mask.
          .orElseGet(json::toString);
    } catch (IOException e) {
      return text;
    }
  }

  private static boolean isHtml(String text) {
    return text.stripLeading().startsWith("<");
  }

  /** Masked before it is shortened, so that no part of the key is left. */
  private String quote(String text) {
    String line = mask(text).replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    return line.length() <= LONGEST_QUOTE ? line : line.substring(0, LONGEST_QUOTE) + "...";
  }

  private String reason(Exception failure) {
    return quote(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
  }

  private static String time(Duration limit) {
    return Numbers.plain(limit.toMillis() / 1000.0) + " s";
  }

  private TokenbandException fault(String what, String advice) {
    return new TokenbandException(sentence(what, advice));
  }

  private String sentence(String what, String advice) {
    String target = endpoint.socket() == null ? endpoint + path : "The server's " + path;
    return target + " " + what + ". " + advice;
  }
}
