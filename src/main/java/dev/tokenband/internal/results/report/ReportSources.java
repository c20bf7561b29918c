package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.measure.RawRow;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.internal.results.write.SweepFile;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds and reads what goes into a report. */
final class ReportSources {
  private static final Pattern RESULT_NAME =
      Pattern.compile("(?i)[^.].*\\.(jsonl?|csv|md|log|txt)");
  private static final Pattern LOG_OF_A_TEST =
      Pattern.compile("(server|comparison|download).*\\.log");
  private static final Set<String> RESTATE_A_RECEIPT =
      Set.of(
          RegistryRecord.FILE_NAME,
          SweepFile.FILE_NAME,
          TelemetryLog.FILE_NAME,
          RawRow.FILE_NAME,
          "memory-receipts.jsonl");

  private final Map<List<Object>, ReportedTest> receipts = new LinkedHashMap<>();
  private final Map<List<Object>, ReportedTest> copies = new LinkedHashMap<>();
  private final Set<Path> testFolders = new HashSet<>();
  private final Map<Path, ResultFile> files = new LinkedHashMap<>();
  private final List<String> unreadable = new ArrayList<>();

  private ReportSources() {}

  /** The receipts in an output folder, of which those begun before {@code since} do not count. */
  static ReportContent ofBuild(
      Path output, Instant since, @Nullable Path history, Progress console) {
    ReportSources sources = new ReportSources();
    List<String> damaged = new ArrayList<>();
    // An unreadable file from before this build is a leftover, not a lost result.
    filesIn(output).stream()
        .filter(ReportSources::isReceipt)
        .forEach(
            file ->
                sources.addOr(
                    file,
                    file.toFile().lastModified() < since.toEpochMilli()
                        ? Progress.SILENT
                        : sources.unreadable::add));
    Map<Boolean, List<ReportedTest>> stale =
        sources.receipts.values().stream()
            .collect(Collectors.partitioningBy(entry -> entry.started().isBefore(since)));
    List<ReportedTest> tests = requireNonNull(stale.get(false));
    if (history != null) {
      tests.stream()
          .flatMap(test -> History.foldersOf(history, test.receipt()))
          .distinct()
          .flatMap(folder -> History.latestCopies(folder).stream())
          .forEach(copy -> sources.addOr(copy, damaged::add));
    }
    if (!damaged.isEmpty()) {
      console.say(
          "Tokenband: the trends lack %s of the history. Delete or restore what is damaged. %s"
              .formatted(Numbers.count(damaged.size(), "file"), damaged.get(0)));
    }
    return new ReportContent(
        tests,
        requireNonNull(stale.get(true)),
        earlierRunsOf(tests, sources.copies.values()),
        List.of(),
        sources.unreadable);
  }

  /** Leaves out the matrix rows that this build did not run. */
  private static List<ReportedTest> earlierRunsOf(
      List<ReportedTest> tests, Collection<ReportedTest> copies) {
    TestLabels labels = new TestLabels(tests, copies);
    Set<List<String>> ran =
        labels.apply(tests).stream().map(ReportedTest::testKey).collect(Collectors.toSet());
    return labels.apply(copies).stream().filter(copy -> ran.contains(copy.testKey())).toList();
  }

  /** Files and folders that a user named. A named file must be readable. */
  static ReportContent named(List<Path> paths, Progress skipped) {
    ReportSources sources = new ReportSources();
    for (Path path : new LinkedHashSet<>(paths)) {
      if (Files.isDirectory(path)) {
        sources.addFolder(path, skipped);
      } else {
        sources.add(path);
      }
    }
    History.Latest latest = History.latest(sources.receipts.values(), sources.copies.values());
    return new ReportContent(
        Stream.concat(sources.receipts.values().stream(), latest.current().stream()).toList(),
        latest.lapsed(),
        List.copyOf(sources.copies.values()),
        List.copyOf(sources.files.values()),
        sources.unreadable);
  }

  private void addFolder(Path folder, Progress skipped) {
    List<Path> found = filesIn(folder);
    Predicate<Path> ours = file -> isReceipt(file) || History.isCopy(file);
    found.stream().filter(ours).forEach(file -> addOr(file, unreadable::add));
    for (Path file : found) {
      String name = String.valueOf(file.getFileName());
      if (ours.test(file)
          || !RESULT_NAME.matcher(name).matches()
          || Publisher.isExport(file)
          || name.matches("shared-server-\\d+\\.log")) {
        continue;
      }
      if (!liesWithATest(file)) {
        addOr(file, skipped);
      } else if (!RESTATE_A_RECEIPT.contains(name) && !LOG_OF_A_TEST.matcher(name).matches()) {
        // Our own logs and rows are no loss, but a JSON file may be a renamed receipt.
        addOr(file, name.endsWith(".json") ? skipped : Progress.SILENT);
      }
    }
  }

  private boolean liesWithATest(Path file) {
    return Stream.iterate(Disk.folderOf(file), Objects::nonNull, Path::getParent)
        .anyMatch(testFolders::contains);
  }

  private void addOr(Path file, Progress otherwise) {
    try {
      add(file);
    } catch (TokenbandException e) {
      otherwise.say(String.valueOf(e.getMessage()));
    }
  }

  private void add(Path file) {
    ResultFile result = ResultFiles.read(file);
    if (result.receipt() == null) {
      files.putIfAbsent(file.toAbsolutePath().normalize(), result);
    } else {
      ReportedTest entry = ReportedTest.of(file, result.receipt());
      (History.isCopy(file) ? copies : receipts).putIfAbsent(entry.runKey(), entry);
      if (isReceipt(file)) {
        testFolders.add(Disk.folderOf(file));
      }
    }
  }

  private static boolean isReceipt(Path file) {
    return file.endsWith(TestReceipt.FILE_NAME);
  }

  /** Other forks create and delete files meanwhile, so one that vanishes is no fault. */
  static List<Path> filesIn(Path folder) {
    List<Path> found = new ArrayList<>();
    try {
      Files.walkFileTree(
          folder,
          EnumSet.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (attributes.isRegularFile()) {
                found.add(file);
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
              if (e instanceof NoSuchFileException || e instanceof FileSystemLoopException) {
                return FileVisitResult.CONTINUE;
              }
              throw e;
            }
          });
    } catch (IOException e) {
      throw TokenbandException.cannot("search " + UserPaths.shown(folder), e);
    }
    Collections.sort(found);
    return found;
  }
}
