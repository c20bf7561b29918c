package dev.tokenband.internal.frontend.junit;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Settings;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Applies tokenband.invocation, since no build tool can select one invocation of a test. */
public final class InvocationFilter implements ExecutionCondition {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(InvocationFilter.class);

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    String wanted = context.getConfigurationParameter(Settings.INVOCATION).orElse("").strip();
    String invocation = TestAddress.invocationIn(context.getUniqueId());
    if (wanted.isEmpty() || invocation.isEmpty() || context.getTestMethod().isEmpty()) {
      return ConditionEvaluationResult.enabled("No invocation is left out");
    }
    Selection selection =
        context
            .getRoot()
            .getStore(NAMESPACE)
            .getOrComputeIfAbsent(
                wanted, key -> new Selection(wanted, new AtomicBoolean()), Selection.class);
    // A parameterized method of a parameterized class is first seen without a number of its own.
    if (!(wanted + "-").startsWith(invocation + "-")) {
      return ConditionEvaluationResult.disabled(Settings.INVOCATION + " is " + wanted);
    }
    selection.found().compareAndSet(false, wanted.equals(invocation));
    return ConditionEvaluationResult.enabled(Settings.INVOCATION + " is " + wanted);
  }

  /** Keeps a run in which every invocation was skipped from being green. */
  @SuppressWarnings("deprecation") // Before 5.13, JUnit closes only a CloseableResource.
  private record Selection(String wanted, AtomicBoolean found)
      implements ExtensionContext.Store.CloseableResource, AutoCloseable {
    @Override
    public void close() {
      Require.that(
          found.get(),
          Settings.INVOCATION
              + " is "
              + wanted
              + ", but no test has that invocation. Give its number, counting from 1, or leave the setting out.");
    }
  }
}
