package dev.tokenband.internal.server.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.plan.RequestFields;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request. llama-server's native client reads only {@code prompt}, {@code tokens} and {@code
 * cached}; for the rest, send it through {@code ServerHandle.publicClient()}.
 *
 * @param tokens how many tokens to generate; under {@code naturalStop}, the most
 * @param cached whether the server is meant to hold this prompt already; checked either way
 * @param fields extra fields of its body. The workload's own fields replace those of the same name.
 * @param serverSampling whether the server's default sampling applies, in place of greedy decoding
 * @param reuse present where the request does not steer the server's cache; hits are then measured,
 *     and are no fault
 * @param origin its place in a user's file, if it is from one. Such a request and its answer are
 *     private, and must reach no file or message.
 */
public record Request(
    Prompt prompt,
    int tokens,
    boolean cached,
    Map<String, JsonNode> fields,
    boolean naturalStop,
    boolean serverSampling,
    @Nullable Reuse reuse,
    @Nullable String origin) {

  /**
   * What a perfect cache could do for a request.
   *
   * @param seenTokens how many of its first tokens were in an earlier prompt
   * @param turn its place in a chat, from 1; 0 outside of one
   */
  public record Reuse(int seenTokens, int turn) {
    public static final Reuse NONE = new Reuse(0, 0);
  }

  /** A greedy request for exactly that many tokens. */
  public Request(Prompt prompt, int tokens, boolean cached) {
    this(prompt, tokens, cached, Map.of(), false, false, null, null);
  }

  /** As clients send it: with no field about the cache. The prompt's length may be an estimate. */
  public static Request asDeployed(Prompt prompt, int tokens, Reuse reuse) {
    return new Request(prompt, tokens, false, Map.of(), false, false, reuse, null);
  }

  /** Fields that can end an answer, such as tools or a schema, bring a natural stop with them. */
  public Request withFields(ObjectNode more) {
    Map<String, JsonNode> all = new LinkedHashMap<>(fields);
    more.properties().forEach(field -> all.put(field.getKey(), field.getValue()));
    boolean stops = naturalStop || RequestFields.canEndAnswer(more);
    return new Request(prompt, tokens, cached, all, stops, serverSampling, reuse, origin);
  }

  public Request withNaturalStop() {
    return new Request(prompt, tokens, cached, fields, true, serverSampling, reuse, origin);
  }

  public Request withServerSampling() {
    return new Request(prompt, tokens, cached, fields, naturalStop, true, reuse, origin);
  }

  public Request withOrigin(@Nullable String place) {
    return new Request(prompt, tokens, cached, fields, naturalStop, serverSampling, reuse, place);
  }

  public Request withTokens(int count) {
    return new Request(prompt, count, cached, fields, naturalStop, serverSampling, reuse, origin);
  }

  public Request withCached(boolean held) {
    return new Request(prompt, tokens, held, fields, naturalStop, serverSampling, reuse, origin);
  }

  /** Whether it asks for its prompt's embedding, and no answer. */
  public boolean embeds() {
    return tokens == 0;
  }

  public int seenTokens() {
    return reuse == null ? 0 : reuse.seenTokens();
  }

  public boolean followUp() {
    return turn() > 1;
  }

  public int turn() {
    return reuse == null ? 0 : reuse.turn();
  }
}
