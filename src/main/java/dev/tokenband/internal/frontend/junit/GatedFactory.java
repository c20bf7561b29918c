package dev.tokenband.internal.frontend.junit;

import dev.tokenband.Receipt;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.frontend.builder.CallingTest;
import dev.tokenband.internal.frontend.builder.SharingGroup;
import dev.tokenband.internal.frontend.builder.UnjudgedReceipts;
import dev.tokenband.internal.support.Secrets;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;

/**
 * A {@code @TestFactory} under Tokenband's annotations. The tests that it builds take those
 * annotations, and a miss that they do not judge fails them.
 */
final class GatedFactory implements JupiterCaller {
  private final ExtensionContext context;
  private final List<Receipt> receipts = new ArrayList<>();
  private boolean built;
  // A pool's thread that began under this factory may serve another test later.
  private volatile boolean ended;

  GatedFactory(ExtensionContext context) {
    this.context = context;
  }

  /** Runs the factory method, or one of its dynamic tests. */
  <T> T proceed(InvocationInterceptor.Invocation<T> invocation) throws Throwable {
    CallingTest outer = CURRENT.get();
    CURRENT.set(this);
    try {
      return invocation.proceed();
    } finally {
      CURRENT.set(outer);
    }
  }

  void proceedAndJudge(InvocationInterceptor.Invocation<Void> dynamicTest) throws Throwable {
    int before = receipts.size();
    proceed(dynamicTest);
    failOnUnjudged(receipts.subList(before, receipts.size()));
  }

  /** Called once all its dynamic tests have ended. */
  void end() {
    ended = true;
    failOnUnjudged(receipts);
    Require.that(
        built || context.getExecutionException().isPresent(),
        "This @TestFactory is under Tokenband's annotations, but measured nothing. Run its tests with Tokenband.test(name).verify(), or move it to another class.");
  }

  private static void failOnUnjudged(List<Receipt> among) {
    UnjudgedReceipts.take(among)
        .ifPresent(
            misses -> {
              throw new AssertionError(misses);
            });
  }

  @Override
  public Optional<String> parameter(String key) {
    return context.getConfigurationParameter(key);
  }

  @Override
  public String repeatCommand(Map<String, String> parameters, Secrets secrets) {
    return TestAddress.of(context).repeatCommand(parameters, secrets);
  }

  @Override
  public List<Annotation> inherited() {
    if (ended) {
      return List.of();
    }
    built = true;
    TestAddress address = TestAddress.of(context);
    return new AnnotationLookup(address.method(), address.classes()).effective();
  }

  @Override
  public Optional<SharingGroup> sharing() {
    return ended ? Optional.empty() : SharedServers.of(context);
  }

  @Override
  public void ran(Receipt receipt) {
    receipts.add(receipt);
  }
}
