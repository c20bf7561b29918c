package dev.tokenband.internal.frontend.junit;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.frontend.builder.CallingTest;
import dev.tokenband.internal.frontend.builder.Declaration;
import dev.tokenband.internal.frontend.builder.RepeatCommand;
import dev.tokenband.internal.frontend.builder.TestRequest;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Sees what an extension cannot: a gated test that fails before or after its own method, such as in
 * a {@code @BeforeAll} method. Its receipt then agrees with the build. It also tells the builder
 * which test is calling it.
 */
public final class LifecycleListener implements TestExecutionListener {
  private final Set<String> skipped = ConcurrentHashMap.newKeySet();
  private final Set<Settings> changedOutputs = ConcurrentHashMap.newKeySet();
  private volatile @Nullable TestPlan tree;

  @Override
  public void testPlanExecutionStarted(TestPlan started) {
    tree = started;
    skipped.clear();
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (test.getSource().orElse(null) instanceof MethodSource) {
      CallingTest.CURRENT.set(new Caller(test, requireNonNull(tree)));
    }
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    skipped.add(test.getUniqueId());
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    TestPlan plan = requireNonNull(tree);
    CallingTest.CURRENT.remove();
    // A factory goes on to build its next test.
    plan.getParent(test).ifPresent(this::executionStarted);
    if (result.getStatus() == TestExecutionResult.Status.FAILED && test.getSource().isPresent()) {
      result.getThrowable().ifPresent(cause -> markFailed(test, cause, plan));
    }
  }

  private void markFailed(TestIdentifier test, Throwable cause, TestPlan plan) {
    if (skipped.contains(test.getUniqueId()) || test.getUniqueId().contains("[test-factory:")) {
      return;
    }
    Set<TestIdentifier> children = plan.getChildren(test);
    children.forEach(child -> markFailed(child, cause, plan));
    if (children.isEmpty() && test.getTags().contains(TestTag.create(Gated.TAG))) {
      TestAddress.of(test, plan)
          .ifPresent(address -> markFailed(address, cause, new Caller(test, plan)));
    }
  }

  private void markFailed(TestAddress address, Throwable cause, Caller caller) {
    Declaration declared = new Declaration(address.method().getName());
    try {
      declared.inherit(new AnnotationLookup(address.method(), address.classes()).effective());
    } catch (TokenbandException conflicting) {
      // The repeat command then lacks its placeholders, but the receipt is still written.
    }
    TestRequest request =
        new TestRequest(declared, caller.settings(), caller::parameter, address::identity);
    if (request.failOutsideMethod(cause)) {
      changedOutputs.add(request.usableSettings());
    }
  }

  @Override
  public void testPlanExecutionFinished(TestPlan finished) {
    changedOutputs.forEach(settings -> Publisher.afterRunOrSay(settings, System.out::println));
    changedOutputs.clear();
  }

  private record Caller(TestIdentifier test, TestPlan plan) implements JupiterCaller {
    @Override
    public Optional<String> parameter(String key) {
      return plan.getConfigurationParameters().get(key);
    }

    @Override
    public String repeatCommand(Map<String, String> parameters, Secrets secrets) {
      MethodSource source = (MethodSource) test.getSource().orElseThrow();
      return RepeatCommand.ofTest(
          source.getClassName(), source.getMethodName(), parameters, secrets);
    }
  }
}
