package dev.tokenband.internal.support;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Locale;

/** The one Jackson mapper. Keys are in snake case, and unknown keys are ignored when read. */
public final class Json {
  public static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(new SnakeCase())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          // A record's helper method such as isEmpty() must not become a stored key.
          .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
          .build();

  public static final JsonFactory FACTORY = MAPPER.getFactory();

  private static final ObjectWriter INDENTED =
      MAPPER.writer(
          new DefaultPrettyPrinter(
                  Separators.createDefaultInstance()
                      .withObjectFieldValueSpacing(Separators.Spacing.AFTER))
              .withObjectIndenter(new DefaultIndenter("  ", "\n")));

  private Json() {}

  /** The key of a record component: decode_tok_s for decodeTokS. */
  public static String key(String component) {
    return component.replaceAll("\\p{Lu}", "_$0").toLowerCase(Locale.ROOT);
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** The first value in the text, or the missing node if it is blank. */
  public static JsonNode parse(String text) throws JsonProcessingException {
    return MAPPER.readTree(text);
  }

  public static JsonNode parse(byte[] data, int offset, int length) throws IOException {
    return MAPPER.readTree(data, offset, length);
  }

  /** The parser's next value, or the missing node at its end. */
  public static JsonNode next(JsonParser parser) throws IOException {
    return parser.nextToken() == null ? MAPPER.missingNode() : MAPPER.readTree(parser);
  }

  /** Indented, with a closing newline. */
  public static String pretty(Object value) {
    return write(INDENTED, value) + "\n";
  }

  /** On one line. Stored hashes, such as baseline keys, rest on this exact text. */
  public static String line(Object value) {
    return write(MAPPER.writer(), value);
  }

  private static String write(ObjectWriter writer, Object value) {
    try {
      return writer.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("Cannot write " + value.getClass() + " as JSON", e);
    }
  }

  /** Jackson's own strategy would make decode_tok_sper_stream of decodeTokSPerStream. */
  private static final class SnakeCase extends PropertyNamingStrategies.NamingBase {
    private static final long serialVersionUID = 1L;

    @Override
    public String translate(String component) {
      return key(component);
    }
  }
}
