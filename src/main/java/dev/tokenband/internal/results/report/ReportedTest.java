package dev.tokenband.internal.results.report;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.judge.Misses;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One receipt, and the file that it came from. {@link TestLabels} sets the names.
 *
 * @param row what tells its invocation from the test's others, in any build
 * @param machine what tells its machine from the others in the report
 * @param withPackage whether a class in another package has the same name
 */
record ReportedTest(
    Path file,
    TestReceipt receipt,
    Instant started,
    String row,
    String machine,
    boolean withPackage) {
  private static final int LONGEST_DISPLAY_NAME = 120;

  /** What precedes a class's name. Names from YAML or the builder have dots too, as in qwen2.5. */
  private static final Pattern JAVA_PACKAGE =
      Pattern.compile("^[^#]*\\.(?=[^\\p{Ll}\\d.#][^.#]*#)");

  static ReportedTest of(Path file, TestReceipt receipt) {
    try {
      return new ReportedTest(
          file,
          receipt,
          OffsetDateTime.parse(receipt.started()).toInstant(),
          receipt.rowId(),
          receipt.machine().kind(),
          false);
    } catch (DateTimeParseException e) {
      throw new TokenbandException(
          "Cannot read "
              + UserPaths.shown(file)
              + ": started is no time such as 2026-03-02T10:00:00Z. Run the test again.",
          e);
    }
  }

  /** The same for every run of one invocation of a test, on any machine. */
  List<String> testKey() {
    return List.of(receipt.test(), row);
  }

  /** The same for a receipt and its copies. */
  List<Object> runKey() {
    return List.of(testKey(), kind(), started, status(), receipt.series());
  }

  /** Such as "SpeedTest.decode [2] q8.gguf". */
  String name() {
    String shown = receipt.displayName();
    return methodName()
        + (shown == null ? invocation() : " " + FigureText.shortened(shown, LONGEST_DISPLAY_NAME));
  }

  /** The same for all invocations. */
  String methodName() {
    return (withPackage ? receipt.test() : shortTest()).replace('#', '.').replace('$', '.');
  }

  /** Sorts invocations by their numbers: 1, 2, 10. */
  String invocationOrder() {
    return Stream.of(receipt.invocation().split("-", -1))
        .map(number -> " ".repeat(Math.max(0, 10 - number.length())) + number)
        .collect(joining());
  }

  /** Unique in a build, such as "com.example.SpeedTest#decode [2]". */
  String fullName() {
    return receipt.test() + invocation();
  }

  /** What the user called the server, or empty. Many tests may share it. */
  String label() {
    // Where the user gave none, the receipt has its row id and the arguments of a matrix row.
    List<String> standIns =
        List.of(receipt.rowId(), receipt.rowId() + " " + receipt.arguments(), name());
    return standIns.contains(receipt.label()) ? "" : receipt.label();
  }

  String shortTest() {
    return withoutPackage(receipt.test());
  }

  static String withoutPackage(String test) {
    return JAVA_PACKAGE.matcher(test).replaceFirst("");
  }

  private String invocation() {
    return receipt.invocation().isEmpty() ? "" : " [" + receipt.invocation() + "]";
  }

  String day() {
    return FigureText.day(started);
  }

  String kind() {
    return receipt.machine().kind();
  }

  DisplayStatus status() {
    return DisplayStatus.of(receipt.outcome());
  }

  boolean passed() {
    return status() == DisplayStatus.PASS;
  }

  /**
   * The server's build number or release, else the start of its hash; empty where none is known.
   */
  String build() {
    return receipt.setup() == null ? "" : build(receipt.setup());
  }

  private static String build(Setup setup) {
    Integer number = setup.facts().build();
    // A shallow clone of llama.cpp calls itself build 0 or 1, as do some packages.
    if (number != null && number > 1) {
      return "b" + number;
    }
    if (setup.image() != null) {
      return setup.image().name().replaceFirst(".*/", "");
    }
    if (setup.build() == null) {
      return "";
    }
    String release = setup.build().release();
    if (release == null) {
      return buildIdentity(setup).substring(0, 7);
    }
    return release.matches("\\d.*") ? "b" + release : release;
  }

  /** Changes with the binary or its libraries, even where the build number stays. */
  String buildIdentity() {
    return receipt.setup() == null ? "" : buildIdentity(receipt.setup());
  }

  static String buildIdentity(Setup setup) {
    if (setup.image() != null) {
      return setup.image().id();
    }
    Setup.Build build = setup.build();
    return build == null
        ? build(setup)
        : Hashes.sha256(build.sha256() + new TreeMap<>(build.libraries()));
  }

  String model() {
    return receipt.setup() == null ? "" : receipt.setup().model().name();
  }

  /** The worst first. */
  List<Verdict> verdicts() {
    return receipt.verdicts().stream().sorted(Misses.WORST_FIRST).toList();
  }

  /** Whether a verdict gave the test its outcome, rather than an error or the test method. */
  boolean judged() {
    return receipt.verdicts().stream().anyMatch(verdict -> verdict.outcome() == receipt.outcome());
  }

  /** All that went wrong, each message whole, and the deciding one first. */
  List<String> problems() {
    Stream<String> unfinished =
        receipt.outcome() == null
            ? Stream.of("The test was killed or is still running, in phase " + receipt.lastPhase())
            : Stream.empty();
    Stream<String> misses = verdicts().stream().filter(v -> !v.passed()).map(Verdict::message);
    Stream<String> error = Stream.ofNullable(receipt.error());
    return (judged() ? Stream.of(misses, error) : Stream.of(unfinished, error, misses))
        .flatMap(messages -> messages)
        .distinct()
        .toList();
  }

  /** The one line that says most about the test, without the outcome's word. */
  String headline() {
    List<String> messages = new ArrayList<>(problems());
    SweepRecord sweep = receipt.sweep();
    if (sweep != null && sweep.winner() != null) {
      messages.add(FigureText.sweepResult(sweep));
    }
    verdicts().stream()
        .sorted(Comparator.comparing(v -> v.band() == null && !isCompared(v)))
        .forEach(verdict -> messages.add(verdict.message()));
    receipt.series().stream()
        .filter(s -> s.median().isPresent())
        .map(FigureText::median)
        .forEach(messages::add);
    return messages.isEmpty() ? "nothing was measured" : status().besideBadge(messages.get(0));
  }

  boolean isCompared(Verdict verdict) {
    return verdict.band() == null
        && changes().stream().anyMatch(change -> change.subject().equals(verdict.subject()));
  }

  List<Comparison.Change> changes() {
    return receipt.comparison() == null ? List.of() : receipt.comparison().changes();
  }

  /** Whether a verdict or a crash puts its figures in doubt. */
  boolean inDoubt() {
    return EnumSet.of(DisplayStatus.VOID, DisplayStatus.ERROR, DisplayStatus.UNFINISHED)
            .contains(status())
        || receipt.verdicts().stream().anyMatch(v -> v.outcome() == Outcome.VOID);
  }

  List<Series> soundSeries() {
    return inDoubt()
        ? List.of()
        : receipt.series().stream().filter(series -> series.median().isPresent()).toList();
  }
}
