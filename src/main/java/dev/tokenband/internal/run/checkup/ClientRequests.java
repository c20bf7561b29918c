package dev.tokenband.internal.run.checkup;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.support.Json;
import java.util.function.UnaryOperator;

/** Fresh prompts, sent on the public routes with the fields that a part needs. */
record ClientRequests(
    FreshPrompts prompts, UnaryOperator<Request> dress, boolean dependsOnEarlierWork)
    implements Scenario {
  /**
   * An array that no answer is long enough to finish, so that both sides produce as many tokens.
   */
  private static final String SCHEMA =
      "{\"type\":\"array\",\"items\":{\"type\":\"integer\"},\"minItems\":100}";

  static ClientRequests greedy(int context, int tokens) {
    return new ClientRequests(new FreshPrompts(context, tokens), request -> request, false);
  }

  /** With the server's default sampling, as most clients leave it. */
  static ClientRequests sampled(int context, int tokens) {
    return new ClientRequests(
        new FreshPrompts(context, tokens), Request::withServerSampling, false);
  }

  /** llama-server reads the first field on this route, and other servers the second. */
  static ClientRequests structured(int context, int tokens) {
    ObjectNode fields = Json.object().putRawValue("json_schema", new RawValue(SCHEMA));
    fields
        .putObject("response_format")
        .put("type", "json_schema")
        .putObject("json_schema")
        .put("name", "numbers")
        .putRawValue("schema", new RawValue(SCHEMA));
    return new ClientRequests(
        new FreshPrompts(context, tokens), request -> request.withFields(fields), false);
  }

  ClientRequests late() {
    return new ClientRequests(prompts, dress, true);
  }

  @Override
  public int context() {
    return prompts.context();
  }

  @Override
  public int longestAnswer() {
    return prompts.longestAnswer();
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    Script plain = prompts.script(client, id);
    return previous -> plain.next(previous).map(dress);
  }
}
