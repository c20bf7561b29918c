package dev.tokenband.internal.frontend.builder;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Stream;

/** The strings in an annotation, before their placeholders are expanded. */
final class AnnotationTexts {
  private AnnotationTexts() {}

  /** Those of nested annotations too, but not those of the attributes named in {@code except}. */
  static Stream<String> of(Annotation annotation, Set<String> except) {
    return Arrays.stream(annotation.annotationType().getDeclaredMethods())
        .filter(attribute -> !except.contains(attribute.getName()))
        .flatMap(attribute -> textsIn(valueOf(annotation, attribute), except));
  }

  private static Stream<String> textsIn(Object value, Set<String> except) {
    if (value instanceof Object[] values) {
      return Arrays.stream(values).flatMap(each -> textsIn(each, except));
    }
    if (value instanceof Annotation nested) {
      return of(nested, except);
    }
    return value instanceof String text ? Stream.of(text) : Stream.empty();
  }

  private static Object valueOf(Annotation annotation, Method attribute) {
    try {
      return attribute.invoke(annotation);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot read " + attribute, e);
    }
  }
}
