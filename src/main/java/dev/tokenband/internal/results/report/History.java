package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The folder that keeps every receipt, as {@code <test>/<time>-<hash>.json}. */
final class History {
  /** Bounds what an old history adds to the end of every build. */
  private static final int COPIES_IN_A_TREND = 500;

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final Pattern COPY_NAME = Pattern.compile("\\d{8}T\\d{6}Z-\\p{XDigit}{12}\\.json");

  private static final Duration LEAST_LAPSE = Duration.ofDays(7);

  /**
   * The last copy of each test and machine. Those that have lapsed no longer run, or were renamed.
   */
  record Latest(List<ReportedTest> current, List<ReportedTest> lapsed) {}

  private History() {}

  /** Leaves out each test and machine that has a receipt of its own. */
  static Latest latest(Collection<ReportedTest> receipts, Collection<ReportedTest> copies) {
    TestLabels labels = new TestLabels(receipts, copies);
    Function<ReportedTest, List<Object>> place = run -> List.of(run.testKey(), run.machine());
    Map<List<Object>, List<ReportedTest>> runs =
        labels.apply(copies).stream()
            .sorted(Comparator.comparing(ReportedTest::started))
            .collect(Collectors.groupingBy(place, LinkedHashMap::new, Collectors.toList()));
    labels.apply(receipts).stream().map(place).forEach(runs::remove);
    Instant newest =
        copies.stream()
            .map(ReportedTest::started)
            .max(Comparator.naturalOrder())
            .orElse(Instant.EPOCH);
    Latest latest = new Latest(new ArrayList<>(), new ArrayList<>());
    for (List<ReportedTest> own : runs.values()) {
      ReportedTest last = own.get(own.size() - 1);
      // A test that runs seldom, such as monthly, has lapsed only after three of its usual gaps.
      Duration gap =
          Duration.between(own.get(0).started(), last.started())
              .dividedBy(Math.max(1, own.size() - 1));
      Duration allowed = Collections.max(List.of(LEAST_LAPSE, gap.multipliedBy(3)));
      (last.started().plus(allowed).isBefore(newest) ? latest.lapsed() : latest.current())
          .add(last);
    }
    return latest;
  }

  static void keep(Path history, ReportedTest entry) {
    Disk.replace(copyOf(history, entry), Json.pretty(entry.receipt()));
  }

  static void remove(Path history, ReportedTest entry) {
    Disk.deleteTree(copyOf(history, entry));
  }

  /** Each copy is named by its content, so machines can share the folder without a lock. */
  private static Path copyOf(Path history, ReportedTest entry) {
    String hash = Hashes.sha256(Json.pretty(entry.receipt())).substring(0, 12);
    return folderOf(history, entry.receipt())
        .resolve(TIME.format(entry.started()) + "-" + hash + ".json");
  }

  static boolean isCopy(Path file) {
    return COPY_NAME.matcher(String.valueOf(file.getFileName())).matches();
  }

  static List<Path> latestCopies(Path folder) {
    List<Path> copies = ReportSources.filesIn(folder).stream().filter(History::isCopy).toList();
    return copies.subList(Math.max(0, copies.size() - COPIES_IN_A_TREND), copies.size());
  }

  /** Where its copies may be. Folders go by position, and a matrix row may have stood elsewhere. */
  static Stream<Path> foldersOf(Path history, TestReceipt receipt) {
    if (receipt.arguments() == null) {
      return Stream.of(folderOf(history, receipt));
    }
    String anyRow = readable(receipt.rowId().replaceFirst("\\d+$", ""));
    return Stream.of(requireNonNullElse(history.toFile().list(), new String[0]))
        .filter(name -> name.startsWith(anyRow))
        .map(history::resolve);
  }

  private static Path folderOf(Path history, TestReceipt receipt) {
    String hash = Hashes.sha256(receipt.test() + " " + receipt.rowId()).substring(0, 8);
    return history.resolve(readable(receipt.rowId()) + "-" + hash);
  }

  private static String readable(String rowId) {
    String safe = rowId.replaceAll("[^A-Za-z0-9_-]+", "_");
    return safe.substring(0, Math.min(safe.length(), 80));
  }
}
