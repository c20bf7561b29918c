package dev.tokenband.internal.frontend.junit;

import dev.tokenband.Receipt;
import dev.tokenband.Server;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.support.Words;
import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.io.TempDir;

/** The arguments of one invocation of a parameterized test, as text. */
final class InvocationArguments {
  private static final Pattern IDENTITY_HASH = Pattern.compile(".*@\\p{XDigit}{1,8}");

  private InvocationArguments() {}

  /** JUnit puts a source's arguments first, so they end at the first that an extension gives. */
  static List<String> of(ReflectiveInvocationContext<Method> call) {
    Method method = call.getExecutable();
    List<String> values = new ArrayList<>();
    for (int i = 0;
        i < method.getParameterCount() && isFromSource(method.getParameters()[i]);
        i++) {
      values.add(text(call.getArguments().get(i)));
    }
    return values;
  }

  /** Tokenband's annotations on a parameterized method itself. Any other method has none. */
  static List<Annotation> annotationsOfMatrix(Method method) {
    List<Annotation> all = List.of(method.getDeclaredAnnotations());
    // junit-jupiter-params need not be on the class path, so its annotation is known by name.
    if (all.stream()
        .noneMatch(each -> each.annotationType().getSimpleName().equals("ParameterizedTest"))) {
      return List.of();
    }
    return all.stream()
        .filter(
            each -> each.annotationType().getPackageName().equals(Receipt.class.getPackageName()))
        .toList();
  }

  private static boolean isFromSource(Parameter parameter) {
    Class<?> type = parameter.getType();
    return type != Receipt.class
        && type != Server.class
        && !type.getPackageName().equals(Test.class.getPackageName())
        && !parameter.isAnnotationPresent(TempDir.class);
  }

  /** Null is what a CSV source makes of an empty cell. Several values become a line of words. */
  private static String text(@Nullable Object value) {
    if (value == null) {
      return "";
    }
    if (value.getClass().isArray()) {
      return text(
          IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toList());
    }
    if (value instanceof Collection<?> values) {
      return Words.join(values.stream().map(InvocationArguments::text).toList());
    }
    String text = value.toString();
    // Such a text differs from run to run, which would orphan the baseline each time.
    return text.startsWith(value.getClass().getName()) && IDENTITY_HASH.matcher(text).matches()
        ? TestIdentity.WITHOUT_TEXT
        : text;
  }
}
