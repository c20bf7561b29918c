package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.result.TestReceipt;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Gives tests and machines the shortest names that tell them apart within one report. */
final class TestLabels {
  private final Map<List<String>, String> givenNames = new HashMap<>();
  private final Map<String, Set<String>> regularHosts = new HashMap<>();
  private final Map<String, Set<String>> namesakes = new HashMap<>();
  private final Map<List<String>, String> firstRowAtPosition = new HashMap<>();

  TestLabels(Collection<ReportedTest> tests, Collection<ReportedTest> history) {
    List<ReportedTest> runs =
        Stream.concat(tests.stream(), history.stream())
            .sorted(Comparator.comparing(ReportedTest::started))
            .toList();
    Map<List<String>, LocalDate> firstDay = new HashMap<>();
    for (ReportedTest run : runs) {
      TestReceipt receipt = run.receipt();
      namesakes.computeIfAbsent(run.shortTest(), name -> new HashSet<>()).add(receipt.test());
      if (receipt.arguments() != null) {
        firstRowAtPosition.putIfAbsent(positionOf(receipt), row(receipt));
      }
      if (receipt.hostName() == null) {
        continue;
      }
      if (receipt.machineName() != null) {
        givenNames.put(hostOf(run), receipt.machineName());
      }
      // A hosted runner has a new name for every job, so only a host that comes back is a machine.
      LocalDate day = LocalDate.ofInstant(run.started(), ZoneOffset.UTC);
      if (!firstDay.computeIfAbsent(hostOf(run), host -> day).equals(day)) {
        regularHosts.computeIfAbsent(run.kind(), kind -> new HashSet<>()).add(receipt.hostName());
      }
    }
  }

  List<ReportedTest> apply(Collection<ReportedTest> runs) {
    return runs.stream()
        .map(
            run ->
                new ReportedTest(
                    run.file(),
                    run.receipt(),
                    run.started(),
                    row(run.receipt()),
                    machine(run),
                    namesakes.getOrDefault(run.shortTest(), Set.of()).size() > 1))
        .toList();
  }

  /** By its values, since rows can change places. Receipts of 0.1.0 hold only the position. */
  private String row(TestReceipt receipt) {
    return receipt.arguments() == null
        ? firstRowAtPosition.getOrDefault(positionOf(receipt), receipt.rowId())
        : TestIdentity.byValue(receipt.invocation(), receipt.arguments());
  }

  private static List<String> positionOf(TestReceipt receipt) {
    return List.of(receipt.test(), receipt.rowId());
  }

  private String machine(ReportedTest run) {
    String given = run.receipt().machineName();
    if (given != null) {
      return given;
    }
    Set<String> regular = regularHosts.getOrDefault(run.kind(), Set.of());
    String host = run.receipt().hostName();
    // A name that was given later also covers the host's earlier runs.
    return givenNames.getOrDefault(
        hostOf(run),
        host != null && regular.size() > 1 && regular.contains(host) ? host : run.kind());
  }

  private static List<String> hostOf(ReportedTest run) {
    return List.of(run.kind(), requireNonNullElse(run.receipt().hostName(), ""));
  }
}
