package dev.tokenband.internal.results.read;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.testing.SampleReceipts;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A file that cannot be read gets its cause and its place. */
class BadFilesTest {
  private static final String ROW = "{\"n_gen\": 8, \"avg_ts\": 5}";

  @TempDir Path folder;

  static Stream<Arguments> faults() {
    String receipt = Json.pretty(SampleReceipts.pass().build());
    return Stream.of(
        Arguments.of(" \n", "it is empty"),
        Arguments.of("<html>Not found</html>", "no known results"),
        Arguments.of("[]", "no known results"),
        Arguments.of("==== Serving Benchmark Result ====", "is cut off"),
        Arguments.of("| PP | TG | S_TG t/s |", "llama-batched-bench"),
        Arguments.of("PK\3\4abc", "workbook"),
        Arguments.of("[\n" + ROW + ",\n", "cut off at line 2"),
        Arguments.of(ROW + "\n{\"n_gen\": 8, \"avg", "cut off at line 2"),
        Arguments.of("8, \"avg_ts\": 5}\n" + ROW, "line 1 holds only part of a JSON record"),
        Arguments.of("[" + ROW + ", null, " + ROW + "]", "line 1 holds only part"),
        Arguments.of("{\"avg_ts\": 5,\n\"avg_ts\": 6}", "broken at line 2"),
        Arguments.of(ROW + "\n{\"output_throughput\": 5}", "record 2 is of another kind"),
        Arguments.of(ROW.replace("5", "\"fast\""), "avg_ts in record 1 is \"fast\""),
        Arguments.of(ROW.replace("5", "-5"), "avg_ts in record 1 is -5"),
        Arguments.of(ROW.replace("8", "8.5"), "n_gen in record 1 is 8.5"),
        Arguments.of("{\"avg_ts\": 5}", "record 1 names no test"),
        Arguments.of("n_gen,avg_ts\n8,\"1,234\"", "avg_ts in line 2 is 1,234, whose comma"),
        Arguments.of("n_gen;avg_ts\n8;2.413.341.687", "avg_ts in line 2"),
        Arguments.of("n_gen,avg_ts\n8,130,96", "line 2 is cut off or shifted"),
        Arguments.of("n_gen,avg_ts\n\"8\",\"13", "line 2 is cut off or shifted"),
        Arguments.of("n_gen,avg_ts,avg_ts\n8,1,2", "line 1 names avg_ts twice"),
        Arguments.of("| m | test | t/s |\n| m | tg8 | 4", "line 2 is cut off or shifted"),
        Arguments.of("| m | test | t/s |\n| m | tg8 @ x | 4 |", "line 2 names no test"),
        Arguments.of("| m | tg8 | 4.00 |", "line 1 is a result with no header"),
        Arguments.of("| model | test | t/s | ttfr (ms) |", "no known results"),
        Arguments.of("{\"recipe_id\": \"r\", \"rows\": []}", "it has no rows"),
        Arguments.of("{\"recipe_id\": \"r\", \"rows\": [3]}", "item 1 of rows in record 1 is 3"),
        Arguments.of("{\"schema_version\": \"local-ai-registry/v2\", \"rows\": []}", "Upgrade"),
        Arguments.of("[{\"schema_version\": 2, \"avg_tps\": 3}]", "Upgrade"),
        Arguments.of(receipt.replace("\"schema_version\": 2", "\"schema_version\": 3"), "Upgrade"),
        Arguments.of(receipt.replace("\"cores\"", "\"x\""), "machine.cores is missing"),
        Arguments.of(receipt + receipt, "2 receipts"),
        Arguments.of("[".repeat(100_000), "64 levels"),
        Arguments.of("{\"a\":".repeat(100_000), "64 levels"),
        Arguments.of("{}\n".repeat(FileLimits.ROWS + 1), "more than 100000 rows"),
        Arguments.of(
            IntStream.rangeClosed(0, FileLimits.COLUMNS)
                .mapToObj(i -> ROW.replace("}", ", \"k" + i + "\": 1}"))
                .collect(joining()),
            "more than 1000 settings"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("faults")
  void namesTheCause(String content, String cause) {
    Path file = Records.save(folder, content);

    assertThatThrownBy(() -> ResultFiles.read(file))
        .isInstanceOf(TokenbandException.class)
        .hasMessageContainingAll(file.toString(), cause);
  }

  @Test
  void aHugeFileIsRefusedByItsSize() throws IOException {
    Path file = folder.resolve("model.gguf");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(FileLimits.BYTES + 1L);
    }

    assertThatThrownBy(() -> ResultFiles.read(file)).hasMessageContaining("limit of 64 MiB");
  }

  @Test
  void aFolderOrAMissingFile() {
    assertThatThrownBy(() -> ResultFiles.read(folder)).hasMessageContaining("it is a folder");
    assertThatThrownBy(() -> ResultFiles.read(folder.resolve("x")))
        .hasMessageContaining("no such file");
  }
}
