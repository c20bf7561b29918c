package dev.tokenband.internal.results.report;

import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Reports on files that a user names. */
public final class Reports {
  private final ReportContent findings;

  private Reports(ReportContent findings) {
    this.findings = findings;
  }

  /**
   * Reads receipts, histories and other tools' results. Folders are searched.
   *
   * @param skipped hears of each file in a folder that is no result file
   */
  public static Reports read(List<Path> paths, Progress skipped) {
    ReportContent findings = ReportSources.named(paths, skipped);
    if (findings.tests().isEmpty()
        && findings.files().isEmpty()
        && findings.unreadable().isEmpty()) {
      throw new TokenbandException(
          "There is no receipt or result file in "
              + paths.stream().map(UserPaths::shown).collect(joining(", "))
              + ". Name the folder that the tests wrote to, such as target/tokenband.");
    }
    return new Reports(findings);
  }

  /** Such as "2 of 7 tests did not pass". */
  public String headline() {
    return findings.headline();
  }

  /** Why each receipt that was found, but could not be read, is missing from the report. */
  public List<String> unreadable() {
    return findings.unreadable();
  }

  /** Whether the report was made from this very file. */
  public boolean restsOn(Path file) {
    Stream<Path> receipts =
        Stream.concat(findings.tests().stream(), findings.history().stream())
            .map(ReportedTest::file);
    return Stream.concat(receipts, findings.files().stream().map(ResultFile::path))
        .anyMatch(
            source ->
                source.toAbsolutePath().normalize().equals(file.toAbsolutePath().normalize()));
  }

  public void writePage(Path file) {
    Page.write(findings, file);
  }

  public void writeMarkdown(Path file) {
    Disk.replace(file, Markdown.of(findings));
  }

  public void writeCsv(Path file) {
    Disk.replace(file, Csv.of(findings));
  }
}
