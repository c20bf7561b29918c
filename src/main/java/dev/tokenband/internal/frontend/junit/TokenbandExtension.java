package dev.tokenband.internal.frontend.junit;

import dev.tokenband.Receipt;
import dev.tokenband.Server;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.frontend.builder.TestRequest;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.ServerSharing;
import dev.tokenband.internal.run.TestParameters;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.support.TokenbandException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * The JUnit adapter. The whole test runs in an interceptor, because JUnit's {@code @Timeout} covers
 * nothing else.
 */
public final class TokenbandExtension
    implements InvocationInterceptor, ParameterResolver, AfterEachCallback {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(TokenbandExtension.class);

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
    gate(invocation, context, List.of());
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    gate(invocation, context, InvocationArguments.of(method));
  }

  @Override
  public <T> T interceptTestFactoryMethod(
      Invocation<T> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    GatedFactory factory = new GatedFactory(context);
    context.getStore(NAMESPACE).put(GatedFactory.class, factory);
    return factory.proceed(invocation);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<Void> invocation, DynamicTestInvocationContext test, ExtensionContext context)
      throws Throwable {
    factoryOf(context).orElseThrow().proceedAndJudge(invocation);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    factoryOf(context).ifPresent(GatedFactory::end);
  }

  private static Optional<GatedFactory> factoryOf(ExtensionContext context) {
    return Optional.ofNullable(
        context.getStore(NAMESPACE).get(GatedFactory.class, GatedFactory.class));
  }

  private static void gate(
      Invocation<Void> invocation, ExtensionContext context, List<String> arguments)
      throws Throwable {
    TestDefinition test = define(context, arguments);
    ServerSharing sharing =
        SharedServers.of(context).map(group -> group.sharingFor(test)).orElse(null);
    Throwable failure =
        Reruns.run(
                context.getUniqueId(),
                test.plan().identity(),
                () ->
                    Runner.run(
                        test,
                        sharing,
                        System.out::println,
                        parameters(context),
                        invocation::proceed))
            .failure();
    if (failure instanceof VoidException reason && test.plan().settings().skipVoid()) {
      throw JupiterCaller.abort(reason);
    }
    if (failure != null) {
      throw failure;
    }
  }

  private static TestDefinition define(ExtensionContext context, List<String> arguments) {
    TestAddress address = TestAddress.of(context);
    Tokenband builder = Tokenband.test(address.method().getName());
    TestRequest request =
        new TestRequest(
            builder.declaration(),
            SettingsReader.parameters(context::getConfigurationParameter),
            context::getConfigurationParameter,
            (output, used, secrets) ->
                address
                    .identity(output, used, secrets)
                    .shownAs(displayName(context), arguments, secrets));
    Settings settings = request.usableSettings();
    context
        .getRoot()
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(settings.output(), key -> new RunReport(settings));
    try {
      address.classes().forEach(StrayAnnotations::refuseOnLifecycleMethods);
      new AnnotationLookup(address.method(), address.classes()).effective().forEach(builder::with);
      builder.declaration().setArguments(arguments);
      InvocationArguments.annotationsOfMatrix(address.method())
          .forEach(builder.declaration()::refuseUndeclaredArgumentsIn);
    } catch (TokenbandException wrong) {
      throw request.refuse(wrong);
    }
    List<Class<?>> taken = List.of(address.method().getParameterTypes());
    // A method that takes the Server may send its arguments there itself.
    if (!taken.contains(Server.class)) {
      builder.declaration().warnOfUnusedArguments();
    }
    return request.define(taken.contains(Receipt.class));
  }

  /** Null where it only repeats the method's name. */
  private static @Nullable String displayName(ExtensionContext context) {
    String shown = context.getDisplayName();
    return shown.startsWith(context.getRequiredTestMethod().getName() + "(") ? null : shown;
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
