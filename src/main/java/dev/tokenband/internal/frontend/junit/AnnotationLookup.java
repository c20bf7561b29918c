package dev.tokenband.internal.frontend.junit;

import static java.util.stream.Collectors.toSet;

import dev.tokenband.ExpectBand;
import dev.tokenband.internal.frontend.builder.Declaration;
import dev.tokenband.internal.support.TokenbandException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the annotations that apply to one test, nearest first. */
final class AnnotationLookup {
  /**
   * Each layer is equally near: one element's own annotations, or those composed one step deeper.
   */
  private final List<List<Annotation>> layers = new ArrayList<>();

  /** {@code classes} is the test's class, then its enclosing classes outward. */
  AnnotationLookup(Method method, List<Class<?>> classes) {
    // An override that states no expectation of its own keeps those of the test that it overrides.
    Iterator<Method> overridden =
        lineageOf(classes.get(0)).stream()
            .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
            .filter(other -> overrides(method, other))
            .iterator();
    addLayers(method);
    while (overridden.hasNext() && !hasExpectation()) {
      addLayers(overridden.next());
    }
    classes.stream().flatMap(each -> lineageOf(each).stream()).distinct().forEach(this::addLayers);
  }

  private boolean hasExpectation() {
    return layers.stream()
        .flatMap(List::stream)
        .anyMatch(found -> found.annotationType().getName().startsWith("dev.tokenband.Expect"));
  }

  /** The class, its superclasses, and then their interfaces. */
  static Set<Class<?>> lineageOf(Class<?> type) {
    List<Class<?>> classes =
        Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass).toList();
    Set<Class<?>> lineage = new LinkedHashSet<>(classes);
    classes.forEach(each -> addInterfaces(each, lineage));
    return lineage;
  }

  static boolean overrides(Method method, Method other) {
    return !method.equals(other)
        && !Modifier.isPrivate(other.getModifiers())
        && method.getName().equals(other.getName())
        && method.getParameterCount() == other.getParameterCount()
        && IntStream.range(0, method.getParameterCount())
            .allMatch(i -> fills(method.getParameterTypes()[i], other.getParameters()[i]));
  }

  /** A subclass of a generic class writes its own type in place of the type variable. */
  private static boolean fills(Class<?> type, Parameter inherited) {
    return inherited.getParameterizedType() instanceof TypeVariable
        ? inherited.getType().isAssignableFrom(type)
        : inherited.getType() == type;
  }

  private static void addInterfaces(Class<?> type, Set<Class<?>> elements) {
    elements.addAll(List.of(type.getInterfaces()));
    for (Class<?> implemented : type.getInterfaces()) {
      addInterfaces(implemented, elements);
    }
  }

  private void addLayers(AnnotatedElement element) {
    Set<Class<?>> opened = new HashSet<>();
    List<Annotation> layer = List.of(element.getDeclaredAnnotations());
    while (!layer.isEmpty()) {
      layers.add(layer);
      layer =
          layer.stream()
              .map(Annotation::annotationType)
              .filter(opened::add)
              .flatMap(type -> Arrays.stream(type.getDeclaredAnnotations()))
              .toList();
    }
  }

  /** The nearest of Tokenband's annotations in each slot, and the bands. */
  List<Annotation> effective() {
    Map<Object, Annotation> nearest = new LinkedHashMap<>();
    for (List<Annotation> layer : layers) {
      Set<Object> taken = Set.copyOf(nearest.keySet());
      for (Annotation annotation : layer) {
        Object slot = Declaration.slotOf(annotation.annotationType());
        if (!Declaration.accepts(annotation.annotationType())
            || bandsIn(annotation).findAny().isPresent()
            || taken.contains(slot)) {
          continue;
        }
        Annotation rival = nearest.put(slot, annotation);
        if (rival != null && !rival.equals(annotation)) {
          throw new TokenbandException(
              "@%s and @%s are equally near to this test, so neither wins. Keep one of them."
                  .formatted(
                      rival.annotationType().getSimpleName(),
                      annotation.annotationType().getSimpleName()));
        }
      }
    }
    return Stream.concat(nearest.values().stream(), bands().stream()).toList();
  }

  /** All bands, less those that a nearer band on the same figure replaces. */
  private List<ExpectBand> bands() {
    List<ExpectBand> bands = new ArrayList<>();
    for (List<Annotation> layer : layers) {
      Set<List<Object>> nearer = bands.stream().map(Declaration::figureOf).collect(toSet());
      layer.stream()
          .flatMap(AnnotationLookup::bandsIn)
          .filter(band -> !nearer.contains(Declaration.figureOf(band)))
          .forEach(bands::add);
    }
    return bands;
  }

  private static Stream<ExpectBand> bandsIn(Annotation annotation) {
    if (annotation instanceof ExpectBand.List repeated) {
      return Arrays.stream(repeated.value());
    }
    return annotation instanceof ExpectBand band ? Stream.of(band) : Stream.empty();
  }
}
