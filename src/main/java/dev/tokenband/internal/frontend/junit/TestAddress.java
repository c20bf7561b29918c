package dev.tokenband.internal.frontend.junit;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.Settings;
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
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;

/**
 * Where a test stands in JUnit's tree. Its name, its folder and its repeat command follow from
 * that.
 *
 * @param classes the test's class, then the classes that enclose it in this run
 */
record TestAddress(String uniqueId, List<Class<?>> classes, Method method) {
  private static final Pattern INVOCATION = Pattern.compile("-template-invocation:#(\\d+)]");

  static TestAddress of(ExtensionContext context) {
    return new TestAddress(
        context.getUniqueId(), classesOf(context), context.getRequiredTestMethod());
  }

  static List<Class<?>> classesOf(ExtensionContext context) {
    Set<Class<?>> classes = new LinkedHashSet<>();
    for (Optional<ExtensionContext> level = Optional.of(context);
        level.isPresent();
        level = level.get().getParent()) {
      level.get().getTestClass().ifPresent(classes::add);
    }
    return List.copyOf(classes);
  }

  /** Empty for a container of methods, and for another engine's test. */
  static Optional<TestAddress> of(TestIdentifier test, org.junit.platform.launcher.TestPlan tree) {
    if (!test.getUniqueId().startsWith("[engine:junit-jupiter]")
        || !(test.getSource().orElse(null) instanceof MethodSource source)) {
      return Optional.empty();
    }
    Set<Class<?>> classes = new LinkedHashSet<>(List.of(source.getJavaClass()));
    for (Optional<TestIdentifier> level = tree.getParent(test);
        level.isPresent();
        level = tree.getParent(level.get())) {
      if (level.get().getSource().orElse(null) instanceof ClassSource enclosing) {
        classes.add(enclosing.getJavaClass());
      }
    }
    return Optional.of(
        new TestAddress(test.getUniqueId(), List.copyOf(classes), source.getJavaMethod()));
  }

  /** Such as 2, or 1-2 within a parameterized class. Empty for a plain test. */
  static String invocationIn(String uniqueId) {
    return INVOCATION
        .matcher(uniqueId)
        .results()
        .map(match -> match.group(1))
        .collect(joining("-"));
  }

  TestIdentity identity(Path output, Map<String, String> parameters, Secrets secrets) {
    String methodName = method.getName() + overloadSuffix();
    String invocation = invocationIn(uniqueId);
    Map<String, String> selecting = new TreeMap<>(parameters);
    if (!invocation.isEmpty()) {
      selecting.put(Settings.INVOCATION, invocation);
    }
    return new TestIdentity(
            className() + "#" + methodName,
            invocation,
            output
                .resolve(TestFolders.safeName(className()))
                .resolve(TestFolders.safeName(methodName))
                .resolve(invocation),
            repeatCommand(selecting, secrets))
        .inJavaClass();
  }

  String repeatCommand(Map<String, String> parameters, Secrets secrets) {
    return RepeatCommand.ofTest(className(), method.getName(), parameters, secrets);
  }

  /** An inherited nested class is named after the class that runs it, so that two never collide. */
  private String className() {
    String name = classes.get(classes.size() - 1).getName();
    for (int i = classes.size() - 2; i >= 0; i--) {
      name += "$" + classes.get(i).getSimpleName();
    }
    return name;
  }

  private String overloadSuffix() {
    List<Method> namesakes =
        ReflectionSupport.findMethods(
            classes.get(0),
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
