package dev.tokenband.internal.frontend.junit;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.run.TestResult;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Remembers how each test ended, since Surefire's reruns share this JVM. Measuring again until it
 * passes would hide a regression or a crash.
 */
final class Reruns {
  private static final Map<List<Object>, TestResult> NOT_PASSED = new ConcurrentHashMap<>();
  private static final Map<List<Object>, Integer> ATTEMPTS = new ConcurrentHashMap<>();

  private Reruns() {}

  /** The identity holds the test's settings and the values of its placeholders. */
  static TestResult run(String uniqueId, TestIdentity identity, Supplier<TestResult> test) {
    List<Object> key = List.of(uniqueId, identity);
    TestResult earlier = NOT_PASSED.get(key);
    if (earlier == null) {
      EarlierAttempts.delete(identity.folder());
    } else {
      refuseIfFinal(earlier);
      NOT_PASSED.remove(key);
      EarlierAttempts.keep(identity.folder(), ATTEMPTS.merge(key, 1, Integer::sum));
    }
    TestResult result = test.get();
    if (result.failure() != null) {
      NOT_PASSED.put(key, result);
    }
    return result;
  }

  private static void refuseIfFinal(TestResult earlier) {
    Throwable failure = requireNonNull(earlier.failure());
    String message =
        failure.getMessage() + "\nNot measured again: a rerun cannot undo this result.";
    if (earlier.missed()) {
      throw new AssertionError(message, failure);
    }
    TestReceipt receipt = earlier.receipt();
    boolean serverRan = receipt.innerPid() != null || receipt.setup() != null;
    if (serverRan && receipt.outcome() == Outcome.ERROR) {
      throw new TokenbandException(message, failure);
    }
  }
}
