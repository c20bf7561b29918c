package dev.tokenband.internal.frontend.builder;

import static java.util.stream.Collectors.toSet;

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
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A test as the builder holds it: annotations and parameters, not yet validated. */
public final class Declaration {
  private final String name;
  private final Map<Object, Annotation> bySlot = new LinkedHashMap<>();
  private final List<ExpectBand> bands = new ArrayList<>();
  private final Map<String, String> parameters = new TreeMap<>();

  private final List<String> warnings = new ArrayList<>();
  private List<String> arguments = List.of();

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

  /** Takes an enclosing class's annotation, unless this test has its own in that place. */
  public void inherit(List<Annotation> outer) {
    Set<List<Object>> own = bands.stream().map(Declaration::figureOf).collect(toSet());
    for (Annotation annotation : outer) {
      boolean replaced =
          annotation instanceof ExpectBand band
              ? own.contains(figureOf(band))
              : bySlot.containsKey(slotOf(annotation.annotationType()));
      if (!replaced) {
        add(annotation);
      }
    }
  }

  /** A nearer band replaces one on the same figure. */
  public static List<Object> figureOf(ExpectBand band) {
    return List.of(
        band.metric(), band.percentile(), band.context(), band.concurrency(), band.rate());
  }

  /** Makes this one invocation of a matrix, with the values for {@code ${0}} and so on. */
  public void setArguments(List<String> values) {
    arguments = List.copyOf(values);
  }

  /**
   * For an annotation that serves this one method. Its default would stand in for the argument in
   * every row, whatever the rows hold.
   */
  public void refuseUndeclaredArgumentsIn(Annotation own) {
    int highest =
        AnnotationTexts.of(own, Set.of()).flatMapToInt(Placeholders::argumentsIn).max().orElse(-1);
    Require.that(
        highest < arguments.size(),
        "${%d} names an argument, but this test has %d. They count from ${0}; make each a parameter of the method, before any Receipt or Server."
            .formatted(highest, arguments.size()));
  }

  /** Whether the arguments reach anything that is run, rather than only a label or a band. */
  private boolean setUpUsesArguments() {
    return bySlot.values().stream()
        .flatMap(annotation -> AnnotationTexts.of(annotation, Set.of("label")))
        .anyMatch(Placeholders::namesAnArgument);
  }

  /** Warns if every invocation of the matrix measures the same. */
  public void warnOfUnusedArguments() {
    if (!arguments.isEmpty() && !setUpUsesArguments()) {
      warn(
          "All invocations of this test run the same set-up, since none of its arguments reaches the server or the traffic. Write ${0} where the first belongs, or ${0...} for several flags.");
    }
  }

  public void warn(String warning) {
    warnings.add(warning);
  }

  List<String> warnings() {
    return warnings;
  }

  List<String> arguments() {
    return arguments;
  }

  Stream<String> texts() {
    return Stream.concat(bySlot.values().stream(), bands.stream())
        .flatMap(annotation -> AnnotationTexts.of(annotation, Set.of()));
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

  public boolean has(Class<? extends Annotation> type) {
    return get(type).isPresent();
  }

  List<ExpectBand> bands() {
    return bands;
  }
}
