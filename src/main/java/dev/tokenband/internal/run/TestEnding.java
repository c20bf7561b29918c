package dev.tokenband.internal.run;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.judge.MissedExpectation;
import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Folds all that went wrong in one test into one outcome and one exception.
 *
 * @param thrown what the test method threw
 * @param fault what broke the measurement or the server
 */
record TestEnding(List<Verdict> verdicts, @Nullable Throwable thrown, @Nullable Throwable fault) {

  Outcome outcome() {
    Outcome judged = Misses.worst(verdicts);
    if (fault != null) {
      return fault instanceof VoidException ? max(judged, Outcome.VOID) : Outcome.ERROR;
    }
    return thrown == null || isMiss(judged) ? judged : max(judged, methodOutcome(thrown));
  }

  private static Outcome methodOutcome(Throwable thrown) {
    // JUnit is not on the command line's class path, so its abort is known by name.
    if (thrown instanceof VoidException
        || thrown.getClass().getName().endsWith(".TestAbortedException")) {
      return Outcome.VOID;
    }
    if (thrown instanceof MissedExpectation missed) {
      return missed.outcome();
    }
    return thrown instanceof AssertionError ? Outcome.FAILED : Outcome.ERROR;
  }

  /** What the verdicts do not say. */
  @Nullable String ownMessage() {
    Throwable cause = fault != null ? fault : thrown;
    return cause == null ? null : describe(cause);
  }

  /** Whether something was judged and missed, also where a fault then ended the test. */
  boolean missed() {
    return isMiss(Misses.worst(verdicts)) || thrown instanceof AssertionError;
  }

  /** Null for a pass. */
  @Nullable Throwable failure(Secrets secrets) {
    if (fault != null) {
      Throwable failure = withMisses(fault, secrets);
      if (thrown != null) {
        failure.addSuppressed(thrown);
      }
      return failure;
    }
    Outcome judged = Misses.worst(verdicts);
    if (judged == Outcome.PASS) {
      return thrown;
    }
    String misses = Misses.message(verdicts);
    if (thrown == null || repeatsAVerdict(thrown)) {
      return isMiss(judged)
          ? new MissedExpectation(judged, misses, null)
          : new VoidException(misses);
    }
    if (isMiss(judged)) {
      return new MissedExpectation(judged, misses + "\n" + describe(thrown), thrown);
    }
    return switch (methodOutcome(thrown)) {
      case VOID -> new VoidException(misses + "\n" + describe(thrown));
      case ERROR -> new TokenbandException(describe(thrown) + "\n" + misses, thrown);
      default -> new AssertionError(describe(thrown) + "\n" + misses, thrown);
    };
  }

  private Throwable withMisses(Throwable cause, Secrets secrets) {
    String message = secrets.mask((describe(cause) + "\n" + Misses.message(verdicts)).strip());
    if (message.equals(describe(cause))) {
      return cause;
    }
    // It is not kept as the cause, since a stack trace would print its message unmasked.
    Throwable reworded =
        cause instanceof VoidException && !missed()
            ? new VoidException(message)
            : new TokenbandException(message);
    reworded.setStackTrace(cause.getStackTrace());
    return reworded;
  }

  /** An assertion on the receipt may miss just what an annotation missed. */
  private boolean repeatsAVerdict(Throwable cause) {
    return verdicts.stream()
        .anyMatch(verdict -> !verdict.passed() && verdict.message().equals(describe(cause)));
  }

  private static boolean isMiss(Outcome outcome) {
    return outcome.compareTo(Outcome.VOID) > 0;
  }

  private static Outcome max(Outcome one, Outcome other) {
    return one.compareTo(other) > 0 ? one : other;
  }

  private static String describe(Throwable cause) {
    boolean readable = cause instanceof TokenbandException || cause instanceof AssertionError;
    String message = requireNonNullElse(cause.getMessage(), "").strip();
    return readable && !message.isEmpty() ? message : cause.toString().strip();
  }
}
