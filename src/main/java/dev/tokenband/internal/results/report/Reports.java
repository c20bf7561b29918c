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
  private final ReportContent content;

  private Reports(ReportContent content) {
    this.content = content;
  }

  /**
   * Reads receipts, histories and other tools' results. Folders are searched.
   *
   * @param skipped hears of each file in a folder that is no result file
   */
  public static Reports read(List<Path> paths, Progress skipped) {
    ReportContent content = ReportSources.named(paths, skipped);
    if (content.tests().isEmpty() && content.files().isEmpty() && content.unreadable().isEmpty()) {
      throw new TokenbandException(
          "There is no receipt or result file in "
              + paths.stream().map(UserPaths::shown).collect(joining(", "))
              + ". Name the folder that the tests wrote to, such as target/tokenband.");
    }
    return new Reports(content);
  }

  /** Such as "2 of 7 tests did not pass". */
  public String headline() {
    return content.headline();
  }

  /** Why each receipt that was found, but could not be read, is missing from the report. */
  public List<String> unreadable() {
    return content.unreadable();
  }

  /** Whether the report was made from this very file. */
  public boolean restsOn(Path file) {
    Stream<Path> receipts =
        Stream.concat(content.tests().stream(), content.history().stream()).map(ReportedTest::file);
    return Stream.concat(receipts, content.files().stream().map(ResultFile::path))
        .anyMatch(
            source ->
                source.toAbsolutePath().normalize().equals(file.toAbsolutePath().normalize()));
  }

  public void writePage(Path file) {
    HtmlPage.write(content, file);
  }

  public void writeMarkdown(Path file) {
    Disk.replace(file, MarkdownSummary.of(content));
  }

  public void writeCsv(Path file) {
    Disk.replace(file, CsvExport.of(content));
  }
}
