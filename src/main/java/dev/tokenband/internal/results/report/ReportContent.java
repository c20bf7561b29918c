package dev.tokenband.internal.results.report;

import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.Numbers;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * All that one report shows.
 *
 * @param tests the receipts that count, the worst first
 * @param earlier what does not count: the leftovers of earlier builds, and tests that no longer run
 * @param history copies from a history folder, which only feed the trends
 * @param files the result files of other tools
 * @param unreadable why each unreadable receipt is missing
 */
record ReportContent(
    List<ReportedTest> tests,
    List<ReportedTest> earlier,
    List<ReportedTest> history,
    List<ResultFile> files,
    List<String> unreadable) {

  ReportContent {
    TestLabels labels = new TestLabels(tests, history);
    history = labels.apply(history);
    earlier = labels.apply(earlier);
    tests =
        labels.apply(tests).stream()
            .sorted(
                Comparator.comparing(ReportedTest::status)
                    .thenComparing(test -> test.receipt().test())
                    .thenComparing(ReportedTest::invocationOrder)
                    .thenComparing(ReportedTest::machine)
                    .thenComparing(ReportedTest::started, Comparator.reverseOrder()))
            .toList();
  }

  List<ReportedTest> failures() {
    return tests.stream().filter(test -> !test.passed()).toList();
  }

  /** What most tests with a server were warned of, and how many, so that it can be said once. */
  Map<String, Long> sharedWarnings() {
    List<TestReceipt> served =
        tests.stream().map(ReportedTest::receipt).filter(r -> r.setup() != null).toList();
    Map<String, Long> warned =
        served.stream()
            .flatMap(receipt -> receipt.warnings().stream().distinct())
            .collect(
                Collectors.groupingBy(
                    warning -> warning, LinkedHashMap::new, Collectors.counting()));
    warned.values().removeIf(count -> count < 2 || count * 2 <= served.size());
    return warned;
  }

  boolean onSeveralMachines() {
    return tests.stream().map(ReportedTest::machine).distinct().count() > 1;
  }

  /** The CSS class of the whole report. A lost receipt may be a failure, so it is never green. */
  String tone() {
    if (!failures().isEmpty()) {
      return tests.get(0).status().tone();
    }
    return tests.isEmpty() || !unreadable.isEmpty() ? "void" : "good";
  }

  String headline() {
    String lost =
        unreadable.isEmpty()
            ? ""
            : "; " + Numbers.count(unreadable.size(), "receipt") + " unreadable";
    if (tests.isEmpty()) {
      return (files.isEmpty() ? "No tests ran" : Numbers.count(files.size(), "result file")) + lost;
    }
    String all = Numbers.count(tests.size(), "test");
    int failed = failures().size();
    return (failed == 0 ? all + " passed" : failed + " of " + all + " did not pass") + lost;
  }
}
