package dev.tokenband.internal.results.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Result files for the tests of this package. */
final class Records {
  static final Path FIXTURES = Path.of("fixtures", "records");

  private Records() {}

  static ResultFile fixture(String name, String... only) {
    return ResultFiles.read(FIXTURES.resolve(name), List.of(only));
  }

  static String text(String fixture) {
    try {
      return Files.readString(FIXTURES.resolve(fixture));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Under a name that says nothing, since only the content may count. */
  static Path save(Path folder, byte[] bytes) {
    Path file = folder.resolve("saved");
    Disk.replace(file, out -> out.write(bytes));
    return file;
  }

  static Path save(Path folder, String text) {
    return save(folder, text.getBytes(UTF_8));
  }

  static Series series(ResultFile file, Metric metric, int context, int streams) {
    Cell cell = new Cell(metric, context, streams);
    List<Series> found = file.series().stream().filter(s -> s.cell().equals(cell)).toList();
    assertThat(found).as(cell.describe()).hasSize(1);
    return found.get(0);
  }

  /** Each row as "context streams sum per-stream prefill TTFT", with - for null. */
  static List<String> figures(ResultFile file) {
    return file.rows().stream()
        .map(
            row ->
                Stream.<Number>of(
                        row.contextTokens(),
                        row.concurrency(),
                        row.figure(Metric.AGGREGATE_DECODE),
                        row.figure(Metric.DECODE),
                        row.figure(Metric.PREFILL),
                        row.figure(Metric.TTFT_MS))
                    .map(
                        n ->
                            n == null
                                ? "-"
                                : Numbers.plain(Math.round(n.doubleValue() * 100) / 100.0))
                    .collect(joining(" ")))
        .toList();
  }
}
