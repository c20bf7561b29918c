package dev.tokenband.internal.results.receipt;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.Verdict;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The facts that a version-1 receipt holds only as text. This is the one place that parses such
 * text, so whoever rewords one of these texts must change it here too.
 */
public final class ReceiptProse {
  private static final Pattern RELEASE = Pattern.compile("release (\\d+)");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
  private static final Pattern LEADING_RATE = Pattern.compile("\\d{1,9}(\\.\\d+)?");

  private ReceiptProse() {}

  /** The number in an origin such as "release 9222"; empty for a binary from elsewhere. */
  public static Optional<String> release(Setup.Build build) {
    Matcher release = RELEASE.matcher(build.origin());
    return release.lookingAt() ? Optional.of(release.group(1)) : Optional.empty();
  }

  /**
   * Which invocation of a parameterized or repeated test this is, such as "2", or empty. A row id
   * is the words of the test's short name, followed by these numbers.
   */
  public static String invocation(String rowId, String shortTestName) {
    long ownWords = WORD.matcher(shortTestName).results().count();
    return WORD.matcher(rowId)
        .results()
        .skip(ownWords)
        .map(MatchResult::group)
        .collect(joining("-"));
  }

  public static boolean isAboutFence(Verdict verdict) {
    return verdict.subject().startsWith("fence ");
  }

  /** The rate at the start of a run's {@code decode} text. */
  public static Optional<Double> statedRate(Run run) {
    Matcher rate = LEADING_RATE.matcher(run.decode());
    return rate.lookingAt() ? Optional.of(Double.valueOf(rate.group())) : Optional.empty();
  }

  /** A message's first line without its opening word, such as PASS, which a badge shows instead. */
  public static String headline(String message, String outcomeLabel) {
    String line = message.lines().findFirst().orElse("");
    return line.startsWith(outcomeLabel + " ") ? line.substring(outcomeLabel.length() + 1) : line;
  }
}
