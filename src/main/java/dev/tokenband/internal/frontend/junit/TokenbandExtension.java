package dev.tokenband.internal.frontend.junit;

import dev.tokenband.Receipt;
import dev.tokenband.Server;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.frontend.builder.DefinitionReader;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.TestParameters;
import dev.tokenband.internal.run.TestResult;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.TestAbortedException;

/**
 * The JUnit adapter. The whole test runs in an interceptor, because JUnit's {@code @Timeout} covers
 * nothing else.
 */
public final class TokenbandExtension implements InvocationInterceptor, ParameterResolver {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(TokenbandExtension.class);
  // Surefire's reruns share this JVM. Measuring again until it passes would hide a regression.
  private static final Map<List<Object>, Throwable> FAILED = new ConcurrentHashMap<>();

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == Receipt.class || type == Server.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    if (!context.getTestMethod().equals(Optional.of(parameter.getDeclaringExecutable()))) {
      throw new ParameterResolutionException(
          "A "
              + type.getSimpleName()
              + " exists only while the test method runs. Make it a parameter of that method.");
    }
    return type == Receipt.class ? parameters(context).receipt() : parameters(context).server();
  }

  private static TestParameters parameters(ExtensionContext context) {
    return context
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(
            context.getUniqueId(), key -> new TestParameters(), TestParameters.class);
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    gate(invocation, context);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    gate(invocation, context);
  }

  @Override
  public <T> T interceptTestFactoryMethod(
      Invocation<T> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context) {
    throw new TokenbandException(
        "Tokenband cannot gate a @TestFactory. Use @ParameterizedTest or @RepeatedTest.");
  }

  private static void gate(Invocation<Void> invocation, ExtensionContext context) throws Throwable {
    TestDefinition test = define(context);
    // The identity holds the test's settings and the values of its placeholders.
    List<Object> key = List.of(context.getUniqueId(), test.plan().identity());
    Throwable earlier = FAILED.get(key);
    if (earlier != null) {
      throw new AssertionError(
          earlier.getMessage() + "\nNot measured again: a rerun cannot undo this result.", earlier);
    }
    TestResult result =
        Runner.run(test, System.out::println, parameters(context), invocation::proceed);
    Throwable failure = result.failure();
    if (failure instanceof VoidException) {
      throw test.plan().settings().skipVoid()
          ? new TestAbortedException(failure.getMessage(), failure)
          : failure;
    }
    if (failure != null) {
      if (result.missed()) {
        FAILED.put(key, failure);
      }
      throw failure;
    }
  }

  private static TestDefinition define(ExtensionContext context) {
    Map<String, String> parameters = SettingsReader.parameters(context);
    // Until the other settings prove valid, this one says where a refusal leaves its receipt.
    Settings forRefusal =
        Settings.from(Map.of(Settings.OUTPUT, parameters.getOrDefault(Settings.OUTPUT, "")));
    Placeholders placeholders = new Placeholders(context::getConfigurationParameter);
    Method method = context.getRequiredTestMethod();
    try {
      Settings settings = Settings.from(parameters);
      forRefusal = settings;
      context
          .getRoot()
          .getStore(NAMESPACE)
          .getOrComputeIfAbsent(settings.output(), key -> new RunReport(settings));
      Tokenband builder = Tokenband.test(method.getName());
      new AnnotationLookup(method, TestNames.classes(context)).effective().forEach(builder::with);
      return new DefinitionReader(builder.declaration(), settings, placeholders)
          .read(
              secrets -> {
                Map<String, String> all = new TreeMap<>(parameters);
                all.putAll(placeholders.used());
                return TestNames.identity(context, settings.output(), all, secrets);
              },
              List.of(method.getParameterTypes()).contains(Receipt.class));
    } catch (TokenbandException wrong) {
      Runner.reject(
          TestNames.identity(context, forRefusal.output(), parameters, Secrets.NONE),
          forRefusal,
          wrong);
      throw wrong;
    }
  }

  /** Writes the run's reports when JUnit closes its root store. */
  @SuppressWarnings("deprecation") // Before 5.13, JUnit closes only a CloseableResource.
  private record RunReport(Settings settings)
      implements ExtensionContext.Store.CloseableResource, AutoCloseable {
    @Override
    public void close() {
      Publisher.afterRunOrSay(settings, System.out::println);
    }
  }
}
