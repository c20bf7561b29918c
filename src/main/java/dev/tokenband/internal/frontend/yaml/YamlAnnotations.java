package dev.tokenband.internal.frontend.yaml;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.frontend.builder.AnnotationInstances;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.support.TokenbandException;
import java.lang.annotation.Annotation;
import java.lang.annotation.Repeatable;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Makes annotations of YAML nodes, by the types of their attributes. */
final class YamlAnnotations {
  private final YamlDocument document;
  private final Placeholders placeholders;

  /** {@code placeholders} is for numbers and the like. Strings are expanded later, as in Java. */
  YamlAnnotations(YamlDocument document, Placeholders placeholders) {
    this.document = document;
    this.placeholders = placeholders;
  }

  /** A list of mappings repeats an annotation, and {@code false} leaves it out. */
  List<Annotation> read(String key, Class<? extends Annotation> type, Node node) {
    if (node instanceof ScalarNode flag
        && flag.getValue().equalsIgnoreCase("false")
        && type.getDeclaredMethods().length == 0) {
      return List.of();
    }
    List<Node> items = document.list(node);
    boolean repeats =
        type.isAnnotationPresent(Repeatable.class)
            && items.stream().anyMatch(MappingNode.class::isInstance);
    return (repeats ? items : List.of(node))
        .stream().map(item -> annotation(key, type, item)).toList();
  }

  private Annotation annotation(String key, Class<? extends Annotation> type, Node node) {
    Map<String, Method> attributes = YamlVocabulary.attributesOf(type);
    Map<String, Node> given;
    if (YamlDocument.isEmpty(node)
        || (node instanceof ScalarNode flag && flag.getValue().equalsIgnoreCase("true"))) {
      given = Map.of();
    } else if (!(node instanceof MappingNode) && attributes.containsKey(YamlVocabulary.VALUE)) {
      given = Map.of(YamlVocabulary.VALUE, node);
    } else if (node instanceof ScalarNode flag
        && (attributes.isEmpty() || flag.getTag().equals(Tag.BOOL))) {
      throw document.error(
          node,
          key + " is \"" + flag.getValue() + "\". Write true to turn it on, or leave it out.");
    } else {
      given = document.mapping(node, key, attributes.keySet());
    }
    Map<String, Object> values = new HashMap<>();
    given.forEach(
        (name, value) ->
            values.put(
                name,
                convert(
                    name.equals(YamlVocabulary.VALUE) ? key : name,
                    requireNonNull(attributes.get(name)).getReturnType(),
                    value)));
    return atLineOf(node, () -> AnnotationInstances.of(type, values));
  }

  private Object convert(String what, Class<?> type, Node node) {
    if (type.isAnnotation()) {
      return annotation(what, type.asSubclass(Annotation.class), node);
    }
    if (!type.isArray()) {
      return type == String.class
          ? document.scalar(node, what)
          : parse(what, type, expanded(what, node), node);
    }
    Class<?> element = type.getComponentType();
    List<Object> values = new ArrayList<>();
    for (Node item : document.list(node)) {
      if ((element.isPrimitive() || element.isEnum())
          && document.scalar(item, what).contains("${")) {
        // One placeholder may stand for the whole list, as in -Dcontexts=512,4096.
        Arrays.stream(expanded(what, item).split(",", -1))
            .forEach(text -> values.add(parse(what, element, text.strip(), item)));
      } else {
        values.add(convert(what, element, item));
      }
    }
    Object array = Array.newInstance(element, values.size());
    IntStream.range(0, values.size()).forEach(i -> Array.set(array, i, values.get(i)));
    return array;
  }

  private String expanded(String what, Node node) {
    String text = document.scalar(node, what);
    return atLineOf(node, () -> placeholders.text(text)).strip();
  }

  private Object parse(String what, Class<?> type, String text, Node node) {
    String wrong = what + " is \"" + text + "\". ";
    if (type.isEnum()) {
      return Arrays.stream(type.getEnumConstants())
          .filter(constant -> YamlVocabulary.spelling(constant).equalsIgnoreCase(text))
          .findFirst()
          .orElseThrow(
              () ->
                  document.error(
                      node,
                      wrong
                          + YamlDocument.suggestion(
                              text,
                              Arrays.stream(type.getEnumConstants())
                                  .map(YamlVocabulary::spelling)
                                  .toList())));
    }
    if (type == boolean.class) {
      if (!text.matches("(?i)true|false")) {
        throw document.error(node, wrong + "Give true or false.");
      }
      return Boolean.valueOf(text);
    }
    if (type == double.class && text.matches("(?i)\\.inf|infinity")) {
      return Double.POSITIVE_INFINITY;
    }
    try {
      BigDecimal number = new BigDecimal(text);
      if (type == double.class) {
        return number.doubleValue();
      }
      return type == long.class
          ? (Object) number.longValueExact()
          : (Object) number.intValueExact();
    } catch (NumberFormatException | ArithmeticException e) {
      throw document.error(
          node,
          wrong
              + (type == double.class
                  ? "Give a number, such as 31.5."
                  : "Give a whole number, such as 4096.")
              + " Several go in brackets.");
    }
  }

  private <T> T atLineOf(Node node, Supplier<T> step) {
    try {
      return step.get();
    } catch (TokenbandException e) {
      throw document.error(node, String.valueOf(e.getMessage()));
    }
  }
}
