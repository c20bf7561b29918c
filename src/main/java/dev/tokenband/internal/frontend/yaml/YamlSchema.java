package dev.tokenband.internal.frontend.yaml;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import java.lang.annotation.Repeatable;
import java.util.ArrayList;
import java.util.List;

/** The JSON Schema of a YAML file of tests, for editors. */
public final class YamlSchema {
  private YamlSchema() {}

  public static String text() {
    ObjectNode test = annotations(false);
    test.withObjectProperty("properties").set(YamlVocabulary.MATRIX, listOf(listOf(anyScalar())));
    ObjectNode root =
        Json.object()
            .put("$schema", "http://json-schema.org/draft-07/schema#")
            .put("title", "Tokenband tests");
    root.setAll(annotations(true));
    root.putArray("required").add(YamlVocabulary.TESTS);
    root.withObjectProperty("properties")
        .set(
            YamlVocabulary.TESTS,
            ofType("object").set("additionalProperties", anyOf(List.of(test, ofType("null")))));
    return Json.pretty(root);
  }

  private static ObjectNode annotations(boolean topLevel) {
    ObjectNode schema = ofType("object").put("additionalProperties", false);
    YamlVocabulary.annotations(topLevel)
        .forEach((key, type) -> schema.withObjectProperty("properties").set(key, annotation(type)));
    return schema;
  }

  private static ObjectNode annotation(Class<?> type) {
    ObjectNode mapping = ofType("object").put("additionalProperties", false);
    List<ObjectNode> forms = new ArrayList<>(List.of(mapping));
    YamlVocabulary.attributesOf(type)
        .forEach(
            (name, attribute) -> {
              mapping.withObjectProperty("properties").set(name, value(attribute.getReturnType()));
              if (attribute.getDefaultValue() == null) {
                mapping.withArrayProperty("required").add(name);
              }
              if (name.equals(YamlVocabulary.VALUE)) {
                forms.add(value(attribute.getReturnType()));
              }
            });
    if (!mapping.has("required")) {
      forms.add(ofType("null"));
      forms.add(
          type.getDeclaredMethods().length == 0
              ? ofType("boolean")
              : Json.object().put("const", true));
    }
    if (type.isAnnotationPresent(Repeatable.class)) {
      forms.add(listOf(mapping));
    }
    return anyOf(forms);
  }

  private static ObjectNode value(Class<?> type) {
    if (type.isArray()) {
      return anyOf(List.of(value(type.getComponentType()), listOf(value(type.getComponentType()))));
    }
    if (type.isAnnotation()) {
      return annotation(type);
    }
    if (type == String.class) {
      return anyScalar();
    }
    ObjectNode literal = Json.object();
    if (type.isEnum()) {
      for (Object constant : type.getEnumConstants()) {
        literal
            .withArrayProperty("enum")
            .add(YamlVocabulary.spelling(constant))
            .add(((Enum<?>) constant).name());
      }
    } else {
      literal.put(
          "type", type == boolean.class ? "boolean" : type == double.class ? "number" : "integer");
    }
    return anyOf(List.of(literal, ofType("string").put("pattern", "\\$\\{")));
  }

  private static ObjectNode anyScalar() {
    ObjectNode schema = Json.object();
    schema.putArray("type").add("string").add("number").add("boolean");
    return schema;
  }

  private static ObjectNode ofType(String type) {
    return Json.object().put("type", type);
  }

  private static ObjectNode listOf(ObjectNode items) {
    return ofType("array").set("items", items);
  }

  private static ObjectNode anyOf(List<ObjectNode> forms) {
    ObjectNode schema = Json.object();
    schema.putArray("anyOf").addAll(forms);
    return schema;
  }
}
