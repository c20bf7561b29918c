package dev.tokenband.internal.results.report;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** The telemetry beside a receipt. It only illustrates, so what cannot be read is left out. */
final class TelemetryLog {
  static final String FILE_NAME = "telemetry-1hz.csv";

  private static final CSVFormat FORMAT =
      CSVFormat.DEFAULT.builder().setHeader().setAllowMissingColumnNames(true).get();
  private static final int MOST_ROWS = 200_000;

  /** One row, where null is a sensor that gave nothing. */
  record Sample(
      double atS,
      @Nullable Double cpuS,
      @Nullable Double rssMib,
      @Nullable Double vramMib,
      @Nullable Double powerW) {
    boolean hasReading() {
      return cpuS != null || rssMib != null || vramMib != null || powerW != null;
    }
  }

  private TelemetryLog() {}

  static List<Sample> beside(Path receiptFile) {
    Path file = receiptFile.resolveSibling(FILE_NAME);
    List<Sample> samples = new ArrayList<>();
    if (!Files.isRegularFile(file)) {
      return samples;
    }
    try (Reader reader = Files.newBufferedReader(file);
        CSVParser rows = FORMAT.parse(reader)) {
      rows.stream()
          .limit(MOST_ROWS)
          .filter(CSVRecord::isConsistent)
          .forEach(row -> add(row, samples));
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      // A test that was killed may leave half a row; the rows before it are good.
    }
    return samples;
  }

  private static void add(CSVRecord row, List<Sample> samples) {
    Double atS = number(row, "t_s");
    if (atS != null) {
      samples.add(
          new Sample(
              atS,
              number(row, "server_cpu_s"),
              number(row, "rss_mib"),
              number(row, "vram_used_mib"),
              number(row, "gpu_power_w")));
    }
  }

  private static @Nullable Double number(CSVRecord row, String column) {
    String cell = row.isMapped(column) ? row.get(column) : "";
    try {
      double value = cell.isEmpty() ? Double.NaN : Double.parseDouble(cell);
      return Double.isFinite(value) && value >= 0 ? value : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }
}
