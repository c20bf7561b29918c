package dev.tokenband.internal.frontend.builder;

import dev.tokenband.internal.core.plan.Require;
import java.lang.annotation.Annotation;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Makes annotations at run time, so that every way to declare a test shares one reader. */
public final class AnnotationInstances {
  private AnnotationInstances() {}

  /** Each method of {@code options} sets the attribute of the same name. */
  public static <A extends Annotation, O> A fill(
      Class<A> type, Class<O> options, Consumer<O> filler) {
    Map<String, Object> values = new HashMap<>();
    filler.accept(
        proxy(
            options,
            (self, method, arguments) -> {
              Require.that(
                  arguments[0] != null,
                  "@"
                      + type.getSimpleName()
                      + " "
                      + method.getName()
                      + " is null. Give a value, or leave it out.");
              values.put(method.getName(), arguments[0]);
              return self;
            }));
    return of(type, values);
  }

  /** The attributes that are left out have their defaults. */
  public static <A extends Annotation> A of(Class<A> type, Map<String, Object> given) {
    Map<String, Object> values = new HashMap<>(Map.of("annotationType", type));
    for (Method attribute : type.getDeclaredMethods()) {
      Object value = given.getOrDefault(attribute.getName(), attribute.getDefaultValue());
      Require.that(
          value != null,
          "@" + type.getSimpleName() + " needs its " + attribute.getName() + ". Give one.");
      values.put(attribute.getName(), value);
    }
    return proxy(type, (self, method, arguments) -> values.get(method.getName()));
  }

  /** Each attribute of an annotation, by its name. */
  static Map<String, Object> valuesOf(Annotation annotation) {
    Map<String, Object> values = new HashMap<>();
    try {
      for (Method attribute : annotation.annotationType().getDeclaredMethods()) {
        values.put(attribute.getName(), attribute.invoke(annotation));
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot read " + annotation.annotationType(), e);
    }
    return values;
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    Object identity = new Object();
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) ->
                method.getDeclaringClass() == Object.class
                    ? method.invoke(
                        identity,
                        arguments != null && arguments[0] == self
                            ? new Object[] {identity}
                            : arguments)
                    : handler.invoke(self, method, arguments)));
  }
}
