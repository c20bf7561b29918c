package dev.tokenband.internal.frontend.yaml;

import dev.tokenband.SharedServer;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.frontend.builder.Declaration;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The keys of a YAML file. They are derived from the annotations, so a new one needs no code here.
 */
final class YamlVocabulary {
  static final String TESTS = "tests";
  static final String MATRIX = "matrix";
  static final String VALUE = "value";

  private YamlVocabulary() {}

  /** By key. The builder has a method for each annotation that can stand on a test method. */
  static Map<String, Class<? extends Annotation>> annotations(boolean topLevel) {
    Map<String, Class<? extends Annotation>> byKey = new TreeMap<>();
    for (Method method : Tokenband.class.getDeclaredMethods()) {
      annotationNamed(method.getName()).ifPresent(type -> byKey.put(method.getName(), type));
    }
    if (topLevel) {
      byKey.put("sharedServer", SharedServer.class);
    }
    return byKey;
  }

  private static Optional<Class<? extends Annotation>> annotationNamed(String key) {
    String name =
        Tokenband.class.getPackageName()
            + "."
            + Character.toUpperCase(key.charAt(0))
            + key.substring(1);
    try {
      Class<?> type = Class.forName(name, false, Tokenband.class.getClassLoader());
      return type.isAnnotation() && Declaration.accepts(type.asSubclass(Annotation.class))
          ? Optional.of(type.asSubclass(Annotation.class))
          : Optional.empty();
    } catch (ClassNotFoundException otherMethod) {
      return Optional.empty();
    }
  }

  static Map<String, Method> attributesOf(Class<?> annotation) {
    Map<String, Method> byName = new TreeMap<>();
    for (Method attribute : annotation.getDeclaredMethods()) {
      byName.put(attribute.getName(), attribute);
    }
    return byName;
  }

  static String spelling(Object constant) {
    return ((Enum<?>) constant).name().toLowerCase(Locale.ROOT);
  }
}
