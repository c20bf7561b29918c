package dev.tokenband.internal.frontend.builder;

import dev.tokenband.ExpectBand;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Require;
import java.lang.annotation.Annotation;
import java.lang.annotation.Inherited;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A test as the builder holds it: annotations and parameters, not yet validated. */
public final class Declaration {
  private final String name;
  private final Map<Object, Annotation> bySlot = new LinkedHashMap<>();
  private final List<ExpectBand> bands = new ArrayList<>();
  private final Map<String, String> parameters = new TreeMap<>();

  public Declaration(String name) {
    Require.that(!name.isBlank(), "The test has no name. Give it one, such as \"decodeAt4K\".");
    this.name = name;
  }

  /** Whether it is an annotation that can stand on a test. */
  public static boolean accepts(Class<? extends Annotation> type) {
    return type.getPackageName().equals(Metric.class.getPackageName())
        && type.isAnnotationPresent(Inherited.class);
  }

  /** Annotations with equal slots replace each other. */
  public static Object slotOf(Class<? extends Annotation> type) {
    Slot slot = type.getAnnotation(Slot.class);
    return slot == null ? type : slot.value();
  }

  public void add(Annotation annotation) {
    Class<? extends Annotation> type = annotation.annotationType();
    Require.that(
        accepts(type),
        "@" + type.getName() + " is not one of Tokenband's annotations for a test. Leave it out.");
    if (annotation instanceof ExpectBand.List repeated) {
      bands.addAll(List.of(repeated.value()));
    } else if (annotation instanceof ExpectBand band) {
      bands.add(band);
    } else {
      bySlot.put(slotOf(type), annotation);
    }
  }

  public void set(String key, String value) {
    parameters.put(key, value);
  }

  String name() {
    return name;
  }

  Map<String, String> parameters() {
    return parameters;
  }

  <A extends Annotation> Optional<A> get(Class<A> type) {
    return Optional.ofNullable(bySlot.get(slotOf(type))).filter(type::isInstance).map(type::cast);
  }

  boolean has(Class<? extends Annotation> type) {
    return get(type).isPresent();
  }

  List<ExpectBand> bands() {
    return bands;
  }
}
