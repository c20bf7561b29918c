package dev.tokenband.internal.support;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.POJONode;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes the kinds of value that receipts and requests hold, and leaves any other to the mapper.
 * Stored hashes rest on this text, so it must equal the mapper's.
 */
final class JsonWriter {
  // Fields, because a method that is called by reflection soon gets a generated class.
  private static final ClassValue<Map<String, Field>> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
          Map<String, Field> byKey = new LinkedHashMap<>();
          for (RecordComponent component : type.getRecordComponents()) {
            try {
              Field field = type.getDeclaredField(component.getName());
              field.setAccessible(true);
              byKey.put(Json.key(component.getName()), field);
            } catch (NoSuchFieldException e) {
              throw new LinkageError("A record has a field for each component", e);
            }
          }
          return byKey;
        }
      };

  private JsonWriter() {}

  static void write(@Nullable Object value, JsonGenerator out) throws IOException {
    if (value == null) {
      out.writeNull();
    } else if (value instanceof JsonNode node) {
      writeNode(node, out);
    } else if (value instanceof String || value instanceof Number || value instanceof Boolean) {
      out.writeObject(value);
    } else if (value instanceof Enum<?> constant) {
      out.writeString(constant.name());
    } else if (value instanceof Collection<?> items) {
      writeArray(items, out);
    } else if (value instanceof Map<?, ?> map) {
      writeObject(map.entrySet(), out);
    } else if (value instanceof Record) {
      writeObject(components(value).entrySet(), out);
    } else {
      JsonBinding.MAPPER.writeValue(out, value);
    }
  }

  private static void writeNode(JsonNode node, JsonGenerator out) throws IOException {
    if (node.isNumber()) {
      out.writeObject(node.numberValue());
    } else if (node.isObject()) {
      writeObject(node.properties(), out);
    } else if (node.isArray()) {
      writeArray(node, out);
    } else if (node.isBoolean()) {
      out.writeBoolean(node.booleanValue());
    } else {
      write(node instanceof POJONode wrapper ? wrapper.getPojo() : node.textValue(), out);
    }
  }

  private static void writeArray(Iterable<?> items, JsonGenerator out) throws IOException {
    out.writeStartArray();
    for (Object item : items) {
      write(item, out);
    }
    out.writeEndArray();
  }

  private static void writeObject(Set<? extends Map.Entry<?, ?>> entries, JsonGenerator out)
      throws IOException {
    out.writeStartObject();
    for (Map.Entry<?, ?> entry : entries) {
      Object key = entry.getKey();
      out.writeFieldName(key instanceof Enum<?> constant ? constant.name() : String.valueOf(key));
      write(entry.getValue(), out);
    }
    out.writeEndObject();
  }

  private static Map<String, @Nullable Object> components(Object value) {
    Map<String, @Nullable Object> components = new LinkedHashMap<>();
    for (Map.Entry<String, Field> field : COMPONENTS.get(value.getClass()).entrySet()) {
      try {
        components.put(field.getKey(), field.getValue().get(value));
      } catch (IllegalAccessException e) {
        throw new LinkageError("The field was made accessible", e);
      }
    }
    return components;
  }
}
