package dev.tokenband.internal.measure.requestfile;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.io.Reader;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** JSON objects, one after the other or in an array. Their keys tell the layout. */
final class JsonRows implements RowSource {
  /** Each takes about 100 bytes of heap, however short its text. */
  private static final int MOST_TOKENS_IN_A_ROW = 500_000;

  private final JsonParser parser;
  private int tokensInRow;
  private final Departures departures;
  private long line = 1;

  JsonRows(Reader text, Departures departures) throws IOException {
    this.parser =
        new JsonParserDelegate(Json.FACTORY.createParser(text)) {
          @Override
          public @Nullable JsonToken nextToken() throws IOException {
            BadRow.unless(
                ++tokensInRow <= MOST_TOKENS_IN_A_ROW,
                "has more than 500,000 keys, values and brackets. Shorten or remove it.");
            return super.nextToken();
          }
        };
    this.departures = departures;
  }

  @Override
  public Optional<Row> next() throws IOException {
    for (ObjectNode object = nextObject(); object != null; object = nextObject()) {
      Optional<Row> row = new JsonLayouts(object, line, departures).read();
      if (row.isPresent()) {
        return row;
      }
    }
    return Optional.empty();
  }

  private @Nullable ObjectNode nextObject() throws IOException {
    boolean begun = false;
    tokensInRow = 0;
    try {
      JsonToken token = parser.nextToken();
      while (token == JsonToken.END_ARRAY
          || (token == JsonToken.START_ARRAY && parser.getParsingContext().getParent().inRoot())) {
        token = parser.nextToken();
      }
      if (token == null) {
        return null;
      }
      line = parser.currentTokenLocation().getLineNr();
      begun = true;
      BadRow.unless(token == JsonToken.START_OBJECT, "is no JSON object. " + RowReader.LAYOUTS);
      return Json.MAPPER.readTree(parser);
    } catch (JsonProcessingException e) {
      // Jackson's message may quote a prompt, so neither it nor the cause is passed on.
      JsonLocation broken = requireNonNullElse(e.getLocation(), parser.currentLocation());
      line = begun ? line : broken.getLineNr();
      throw new BadRow(
          "is not valid JSON: it breaks at line %s, column %s. Mend or remove it."
              .formatted(broken.getLineNr(), broken.getColumnNr()));
    }
  }

  @Override
  public long line() {
    return line;
  }
}
