package dev.tokenband.internal.measure.scenario;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.measure.requestfile.RequestFile;
import dev.tokenband.internal.measure.requestfile.Row;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plays the turns of one row, each with the server's own answers so far. */
final class RecordedTurns implements Script {
  private final RequestFile file;
  private final Iterator<Row.Turn> turns;
  private final String mark;
  private final String place;
  private final ChatHistory chat = new ChatHistory();

  /** It writes the {@code mark} into the turns, which must be the script's own. */
  RecordedTurns(RequestFile file, List<Row.Turn> turns, String mark, String place) {
    this.file = file;
    this.turns = turns.iterator();
    this.mark = mark + " ";
    this.place = place;
  }

  @Override
  public Optional<Request> next(@Nullable Response previous) {
    if (!turns.hasNext()) {
      return Optional.empty();
    }
    Row.Turn turn = turns.next();
    int least = turn.leastTokens();
    if (previous != null) {
      chat.hear(previous);
    } else if (!turn.messages().isEmpty()) {
      markMessage(turn.messages().get(0));
    }
    // Some templates put the tools before the first message.
    if (turn.fields().at("/tools/0/function") instanceof ObjectNode tool) {
      tool.put("description", mark + tool.path("description").asText(""));
    }
    int answer = file.answerTokens(turn);
    Request request =
        turn.messages().isEmpty()
            ? Request.asDeployed(
                Prompt.ofText(mark + turn.text(), least), answer, Request.Reuse.NONE)
            : chat.ask(turn.messages(), least, answer);
    request = request.withFields(turn.fields()).withOrigin(place);
    request = turn.fields().has("stop") ? request.withNaturalStop() : request;
    return Optional.of(turn.wholeBody() ? request.withServerSampling() : request);
  }

  private void markMessage(JsonNode message) {
    if (message.path("content") instanceof ArrayNode parts) {
      parts.insertObject(0).put("type", "text").put("text", mark);
    } else {
      ((ObjectNode) message).put("content", mark + message.path("content").asText(""));
    }
  }
}
