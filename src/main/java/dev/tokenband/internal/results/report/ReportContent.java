package dev.tokenband.internal.results.report;

import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.TestReceipt;
import java.util.Comparator;
import java.util.List;

/**
 * All that one report shows.
 *
 * @param tests the receipts that count, the worst first
 * @param earlier receipts that earlier builds left in the output folder, which do not count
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
    tests =
        tests.stream()
            .sorted(
                Comparator.comparing(ReportedTest::status)
                    .thenComparing(test -> test.receipt().test())
                    .thenComparing(test -> test.receipt().rowId())
                    .thenComparing(ReportedTest::machine)
                    .thenComparing(ReportedTest::started, Comparator.reverseOrder()))
            .toList();
  }

  List<ReportedTest> failures() {
    return tests.stream().filter(test -> !test.passed()).toList();
  }

  /** What every test with a server was warned of, so that it can be said once. */
  List<String> sharedWarnings() {
    List<List<String>> each =
        tests.stream()
            .map(ReportedTest::receipt)
            .filter(r -> r.setup() != null)
            .map(TestReceipt::warnings)
            .toList();
    return each.size() < 2
        ? List.of()
        : each.get(0).stream().filter(w -> each.stream().allMatch(own -> own.contains(w))).toList();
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
            : "; " + FigureText.count(unreadable.size(), "receipt") + " unreadable";
    if (tests.isEmpty()) {
      return (files.isEmpty() ? "No tests ran" : FigureText.count(files.size(), "result file"))
          + lost;
    }
    String all = FigureText.count(tests.size(), "test");
    int failed = failures().size();
    return (failed == 0 ? all + " passed" : failed + " of " + all + " did not pass") + lost;
  }
}
