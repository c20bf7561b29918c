package dev.tokenband.testing;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Made-up but plausible receipts for unit tests. Each factory returns a {@link ReceiptBuilder}, so
 * a test changes what it cares about: {@code SampleReceipts.pass().label("x").build()}.
 */
public final class SampleReceipts {
  public static final Cell DECODE_4K = new Cell(Metric.DECODE, 4096, 1);
  public static final String WITHHELD =
      "withheld (COUNT-UNVERIFIED): asked for 128 tokens, the server sent 97";

  private SampleReceipts() {}

  /** Decode at 4096 is 44.2 tok/s in the band 31-59; 512 and 32768 are measured too. */
  public static ReceiptBuilder pass() {
    return new ReceiptBuilder("decodeHoldsAtDepth")
        .decode(512, 50.8, 51.3, 51.5)
        .decode(4096, 43.9, 44.2, 44.8)
        .decode(32768, 27.1, 27.4, 27.6)
        .verdict(
            banded(
                Outcome.PASS, 44.2, "44.20 tok/s, expected 31-59 (median of 43.90, 44.20, 44.80)"));
  }

  /** Decode at 4096 is 24.1 tok/s, below the band 31-59. */
  public static ReceiptBuilder regression() {
    return new ReceiptBuilder("decodeAt4K")
        .decode(4096, 23.9, 24.1, 24.6)
        .verdict(
            banded(
                Outcome.REGRESSION,
                24.1,
                "24.10 tok/s, expected 31-59 (22% below; median of 23.90, 24.10, 24.60)"));
  }

  /** VOID, because the one run at 4096 is withheld. */
  public static ReceiptBuilder voided() {
    return new ReceiptBuilder("shortAnswer")
        .withheld(4096, WITHHELD)
        .verdict(banded(Outcome.VOID, null, WITHHELD));
  }

  /** The server crashed at load: no set-up, no runs. */
  public static ReceiptBuilder error() {
    return new ReceiptBuilder("largeModel")
        .withoutSetup()
        .error(
            "llama-server exited with code 1 before it was ready: out of memory. Lower -ngl.\n"
                + "  ggml_backend_cuda_buffer_type_alloc_buffer: cudaMalloc failed: out of memory");
  }

  /** Decode is 7.9% slower than release 8646; prefill is level. */
  public static ReceiptBuilder comparison() {
    Cell prefill = new Cell(Metric.PREFILL, 4096, 1);
    List<Comparison.Change> changes =
        List.of(
            new Comparison.Change(
                DECODE_4K, Outcome.REGRESSION, 0.079, 0.061, 0.097, List.of(0.07, 0.088, 0.08)),
            new Comparison.Change(
                prefill, Outcome.PASS, -0.004, -0.019, 0.011, List.of(-0.01, 0.003, -0.005)));
    return new ReceiptBuilder("noSlowerThanLastRelease")
        .decode(4096, 40.5, 40.7, 41.2)
        .comparison(
            new Comparison(
                "release 8646",
                ReceiptBuilder.setup(8646),
                "interleaved",
                0.05,
                3,
                24,
                96,
                changes,
                null,
                List.of("build: 8646 -> 9222", "flash attention: on -> off")))
        .verdict(
            Verdict.of(
                Outcome.REGRESSION,
                DECODE_4K.describe(),
                "7.9% slower than release 8646 (6.1% to 9.7%; 24 pairs)"))
        .verdict(
            Verdict.of(
                Outcome.PASS, prefill.describe(), "level with release 8646 (-1.9% to 1.1%)"));
  }

  /** Windows of 1, 2, 4 and 8 streams at context 512. */
  public static ReceiptBuilder concurrency() {
    return new ReceiptBuilder("servesEightUsers")
        .load(512, 1, 51, 310)
        .load(512, 2, 88, 390)
        .load(512, 4, 139, 620)
        .load(512, 8, 171, 1180)
        .verdict(
            Verdict.of(
                    Outcome.PASS,
                    "aggregate decode at 512 with 8 streams",
                    "171.00 tok/s, expected at least 150")
                .with(
                    new Verdict.BandFigures(
                        new Cell(Metric.AGGREGATE_DECODE, 512, 8),
                        50,
                        171.0,
                        null,
                        150.0,
                        null,
                        null)));
  }

  /** Two stages with their controls, one failed candidate and a confirmed winner. */
  public static ReceiptBuilder sweep() {
    List<SweepRecord.Row> rows =
        List.of(
            sweepRow(1, 0, "start", "start", "measured", 31.0),
            sweepRow(2, 1, "candidate", "-t 4", "lost", 27.5),
            sweepRow(3, 1, "candidate", "-t 8", "won", 36.2),
            sweepRow(4, 1, "control", "start", "steady", 30.8),
            sweepRow(5, 2, "candidate", "--n-cpu-moe 30", "won", 41.9),
            sweepRow(6, 2, "candidate", "--n-cpu-moe 20", "failed", null),
            sweepRow(7, 2, "control", "start", "steady", 31.1),
            sweepRow(8, 2, "confirmation", "-t 8 --n-cpu-moe 30", "measured", 41.6));
    return new ReceiptBuilder("findsTheBestFlags")
        .sweep(
            new SweepRecord(Metric.DECODE, rows, "-t 8 --n-cpu-moe 30", 0.342, 0.31, 0.375, null));
  }

  /** One receipt of each kind. */
  public static List<TestReceipt> all() {
    return Stream.of(pass(), regression(), voided(), error(), comparison(), concurrency(), sweep())
        .map(ReceiptBuilder::build)
        .toList();
  }

  /** Writes the receipt as {@code folder/<row id>/receipt.json}. */
  public static Path write(TestReceipt receipt, Path folder) {
    Path file = folder.resolve(receipt.rowId()).resolve(TestReceipt.FILE_NAME);
    Disk.replace(file, Json.pretty(receipt));
    return file;
  }

  private static Verdict banded(Outcome outcome, Double value, String detail) {
    return Verdict.of(outcome, DECODE_4K.describe(), detail)
        .with(new Verdict.BandFigures(DECODE_4K, 50, value, 15.0, 31.0, 59.0, 127.8));
  }

  private static SweepRecord.Row sweepRow(
      int row, int stage, String role, String label, String status, Double value) {
    return new SweepRecord.Row(
        row,
        stage,
        role,
        label,
        label.equals("start") ? "-ngl 99" : "-ngl 99 " + label,
        status,
        value,
        value == null ? List.of() : List.of(value - 0.3, value, value + 0.3),
        value == null ? null : 14200.0,
        value == null ? null : 9800.0,
        value == null ? "out of memory at load" : null);
  }
}
