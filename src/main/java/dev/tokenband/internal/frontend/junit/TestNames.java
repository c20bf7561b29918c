package dev.tokenband.internal.frontend.junit;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.frontend.builder.RepeatCommand;
import dev.tokenband.internal.frontend.builder.TestFolders;
import dev.tokenband.internal.support.Secrets;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** Names a test: in receipts, as a folder, and in the command that runs it again. */
final class TestNames {
  private static final Pattern INVOCATION = Pattern.compile("-template-invocation:#(\\d+)]");

  private TestNames() {}

  /** The test's class, then the classes that enclose it in this run. */
  static List<Class<?>> classes(ExtensionContext context) {
    Set<Class<?>> classes = new LinkedHashSet<>();
    for (Optional<ExtensionContext> level = Optional.of(context);
        level.isPresent();
        level = level.get().getParent()) {
      level.get().getTestClass().ifPresent(classes::add);
    }
    return List.copyOf(classes);
  }

  static TestIdentity identity(
      ExtensionContext context, Path output, Map<String, String> parameters, Secrets secrets) {
    String className = className(classes(context));
    Method method = context.getRequiredTestMethod();
    String methodName = method.getName() + overloadSuffix(context.getRequiredTestClass(), method);
    String invocation =
        INVOCATION
            .matcher(context.getUniqueId())
            .results()
            .map(match -> match.group(1))
            .collect(joining("-"));

    String selection =
        "-Dtest=" + className.substring(className.lastIndexOf('.') + 1) + "#" + method.getName();
    return new TestIdentity(
        className + "#" + methodName,
        invocation,
        output
            .resolve(TestFolders.safeName(className))
            .resolve(TestFolders.safeName(methodName))
            .resolve(invocation),
        RepeatCommand.maven(List.of(selection), parameters, secrets));
  }

  /** An inherited nested class is named after the class that runs it, so that two never collide. */
  private static String className(List<Class<?>> classes) {
    String name = classes.get(classes.size() - 1).getName();
    for (int i = classes.size() - 2; i >= 0; i--) {
      name += "$" + classes.get(i).getSimpleName();
    }
    return name;
  }

  private static String overloadSuffix(Class<?> testClass, Method method) {
    List<Method> namesakes =
        ReflectionSupport.findMethods(
            testClass,
            other ->
                other.getName().equals(method.getName())
                    && AnnotationSupport.isAnnotated(other, Testable.class),
            HierarchyTraversalMode.TOP_DOWN);
    return namesakes.size() < 2
        ? ""
        : Arrays.stream(method.getParameterTypes())
            .map(Class::getSimpleName)
            .collect(joining(",", "(", ")"));
  }
}
