package dev.tokenband.internal.frontend.junit;

import dev.tokenband.internal.core.plan.Require;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;

/**
 * Refuses annotations that stand where they would gate nothing. Such a test may never register the
 * extension, so the launcher also asks here when it has discovered it.
 */
public final class StrayAnnotations implements PostDiscoveryFilter {
  private static final ClassValue<List<Method>> ANNOTATED_METHODS =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
          return AnnotationLookup.lineageOf(type).stream()
              .flatMap(each -> Arrays.stream(each.getDeclaredMethods()))
              .filter(
                  method ->
                      !method.isSynthetic() && AnnotationSupport.isAnnotated(method, Gated.class))
              .toList();
        }
      };
  private static final List<Class<? extends Annotation>> LIFECYCLE =
      List.of(BeforeAll.class, BeforeEach.class, AfterEach.class, AfterAll.class);

  @Override
  public FilterResult apply(TestDescriptor test) {
    if (test.getUniqueId().getEngineId().equals(Optional.of("junit-jupiter"))
        && test.getSource().orElse(null) instanceof MethodSource source
        && !test.getTags().contains(TestTag.create(Gated.TAG))) {
      for (Optional<TestDescriptor> level = test.getParent();
          level.isPresent();
          level = level.get().getParent()) {
        if (level.get().getSource().orElse(null) instanceof ClassSource enclosing) {
          refuseOnLifecycleMethods(enclosing.getJavaClass());
        }
      }
      refuseIfOverridden(source);
    }
    return FilterResult.included(null);
  }

  static void refuseOnLifecycleMethods(Class<?> type) {
    for (Method method : ANNOTATED_METHODS.get(type)) {
      for (Class<? extends Annotation> phase : LIFECYCLE) {
        Require.that(
            !AnnotationSupport.isAnnotated(method, phase),
            "%s is a @%s method, where Tokenband's annotations gate nothing. Move them to the test method or its class."
                .formatted(nameOf(method), phase.getSimpleName()));
      }
    }
  }

  private static void refuseIfOverridden(MethodSource test) {
    for (Method annotated : ANNOTATED_METHODS.get(test.getJavaClass())) {
      Require.that(
          !AnnotationLookup.overrides(test.getJavaMethod(), annotated),
          "%s overrides the gated test %s, but JUnit does not inherit a method's annotations. Repeat them, or put the server's annotation on the class."
              .formatted(nameOf(test.getJavaMethod()), nameOf(annotated)));
    }
  }

  private static String nameOf(Method method) {
    return method.getDeclaringClass().getSimpleName() + "#" + method.getName();
  }
}
