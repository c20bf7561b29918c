package dev.tokenband.internal.support;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/**
 * JSON text to trees, and trees and records to text. It needs only Jackson's parser and generator:
 * the mapper takes half a second to load, which a test cannot afford. See {@link JsonBinding}.
 */
public final class Json {
  public static final JsonFactory FACTORY = new JsonFactory();

  private Json() {}

  /** The key of a record component: decode_tok_s for decodeTokS. */
  public static String key(String component) {
    StringBuilder key = new StringBuilder();
    for (int i = 0; i < component.length(); i++) {
      char c = component.charAt(i);
      key.append(Character.isUpperCase(c) ? "_" : "").append(Character.toLowerCase(c));
    }
    return key.toString();
  }

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** The first value in the text, or the missing node if it is blank. */
  public static JsonNode parse(String text) throws JsonProcessingException {
    try (JsonParser parser = FACTORY.createParser(text)) {
      return next(parser);
    } catch (JsonProcessingException notJson) {
      throw notJson;
    } catch (IOException e) {
      throw new UncheckedIOException("A string is always readable", e);
    }
  }

  public static JsonNode parse(byte[] data, int offset, int length) throws IOException {
    try (JsonParser parser = FACTORY.createParser(data, offset, length)) {
      return next(parser);
    }
  }

  /** The parser's next value, or the missing node at its end. */
  public static JsonNode next(JsonParser parser) throws IOException {
    return parser.nextToken() == null ? JsonNodeFactory.instance.missingNode() : current(parser);
  }

  private static JsonNode current(JsonParser parser) throws IOException {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = nodes.objectNode();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          object.set(key, next(parser));
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = nodes.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(current(parser));
        }
        yield array;
      }
      case VALUE_NUMBER_INT ->
          switch (parser.getNumberType()) {
            case INT -> nodes.numberNode(parser.getIntValue());
            case LONG -> nodes.numberNode(parser.getLongValue());
            default -> nodes.numberNode(parser.getBigIntegerValue());
          };
      case VALUE_NUMBER_FLOAT -> nodes.numberNode(parser.getDoubleValue());
      case VALUE_STRING -> nodes.textNode(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(parser.getBooleanValue());
      default -> nodes.nullNode();
    };
  }

  /** Indented, with a closing newline. */
  public static String pretty(Object value) {
    return write(value, true) + "\n";
  }

  public static String line(Object value) {
    return write(value, false);
  }

  private static String write(Object value, boolean indented) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      if (indented) {
        out.setPrettyPrinter(
            new DefaultPrettyPrinter(
                    Separators.createDefaultInstance()
                        .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                .withObjectIndenter(new DefaultIndenter("  ", "\n")));
      }
      JsonWriter.write(value, out);
    } catch (IOException e) {
      throw new IllegalStateException("Cannot write " + value.getClass() + " as JSON", e);
    }

    return text.toString();
  }
}
