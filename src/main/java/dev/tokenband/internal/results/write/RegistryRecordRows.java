package dev.tokenband.internal.results.write;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Load;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Usage;
import dev.tokenband.internal.results.receipt.ReceiptRows;
import dev.tokenband.internal.results.receipt.VoidedPoints;
import dev.tokenband.internal.support.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a {@link RegistryRecord}: one for each window, and for each other point measured. */
final class RegistryRecordRows {
  /** The speeds that the registry's schema has keys for. No other metric makes a row. */
  private static final Set<Metric> SPEEDS =
      EnumSet.of(
          Metric.DECODE,
          Metric.AGGREGATE_DECODE,
          Metric.PREFILL,
          Metric.TTFT_MS,
          Metric.TPOT_MS,
          Metric.ITL_MS);

  private RegistryRecordRows() {}

  static List<ObjectNode> of(TestReceipt receipt) {
    Map<Cell, List<Series>> points = ReceiptRows.points(VoidedPoints.withhold(receipt));
    List<ObjectNode> rows = new ArrayList<>();
    // Not removed at once, since a disturbed window and its repeat share one point.
    Set<Cell> inWindows = new HashSet<>();
    for (Load load : receipt.loads()) {
      Cell cell = new Cell(Metric.DECODE, load.contextTokens(), load.concurrency());
      inWindows.add(cell);
      ObjectNode row = ofWindow(load);
      String withheld = VoidedPoints.why(receipt, cell).orElse(load.withheld());
      putStatus(row, withheld, points.getOrDefault(cell, List.of()));
      prefillOf(load, receipt.series())
          .ifPresent(
              prefill -> {
                row.put("prefill_prompt_tokens_per_stream", prefill.cell().context());
                row.put("prefill_samples", prefill.count());
                inWindows.add(prefill.cell().with(Metric.DECODE));
              });
      rows.add(row);
    }
    // Arrivals have no concurrency, and the registry has no row for them.
    points.keySet().removeIf(cell -> inWindows.contains(cell) || cell.concurrency() == 0);
    points.values().stream()
        .filter(point -> point.stream().anyMatch(RegistryRecordRows::isSpeed))
        .forEach(point -> rows.add(ofRuns(point, receipt.runs())));
    if (rows.isEmpty()) {
      // The schema asks for at least one row.
      rows.add(blank().put("status", "failed").put("withheld", "the test measured nothing"));
    }
    return rows;
  }

  /** A window's prefill run is at its context, unless it has a length of its own. */
  private static Optional<Series> prefillOf(Load load, List<Series> all) {
    return all.stream()
        .filter(
            series ->
                series.cell().metric() == Metric.PREFILL
                    && series.cell().concurrency() == load.concurrency())
        .min(Comparator.comparing(series -> series.cell().context() != load.contextTokens()));
  }

  private static boolean isSpeed(Series series) {
    return SPEEDS.contains(series.cell().metric());
  }

  private static ObjectNode ofWindow(Load load) {
    ObjectNode row = blank();
    row.put("concurrency", load.concurrency());
    row.put("context_tokens", load.contextTokens());
    row.put("output_tokens", load.outputTokens());
    row.put("prefill_tok_s", load.prefillTokS());
    row.put("decode_tok_s", load.decodeTokS());
    row.put("decode_tok_s_per_stream", load.decodeTokSPerStream());
    row.put("samples", 1);
    row.put("measurement_seconds", load.measurementSeconds());
    row.put("effective_concurrency", load.effectiveConcurrency());
    row.put("underfilled", load.underfilled());
    row.put("capacity_limited", load.capacityLimited());
    row.put("requests", load.requests());
    row.put("errors", load.errors());
    row.put("aggregate_source", load.aggregateSource());
    load.ttftMs().forEach((percentile, ms) -> row.put("ttft_ms_p" + percentile, ms));
    load.tpotMs().forEach((percentile, ms) -> row.put("tpot_ms_p" + percentile, ms));
    load.itlMs().forEach((percentile, ms) -> row.put("itl_ms_p" + percentile, ms));
    putMemory(row, List.of(load.usage()));
    return row;
  }

  private static ObjectNode ofRuns(List<Series> point, List<Run> allRuns) {
    ResultFile.Row medians = ReceiptRows.row(point);
    int context = point.get(0).cell().context();
    List<Run> runs =
        allRuns.stream()
            .filter(run -> run.context() == context && !run.kind().equals("warmup"))
            .toList();
    ObjectNode row = blank();
    row.put("concurrency", medians.concurrency());
    row.put("context_tokens", medians.contextTokens());
    runs.stream()
        .filter(run -> run.decodeTokS() != null)
        .findFirst()
        .ifPresent(run -> row.put("output_tokens", run.outputTokens()));
    row.put("prefill_tok_s", medians.figure(Metric.PREFILL));
    row.put("decode_tok_s", medians.figure(Metric.AGGREGATE_DECODE));
    row.put("decode_tok_s_per_stream", medians.figure(Metric.DECODE));
    row.put("ttft_ms_p50", medians.figure(Metric.TTFT_MS));
    List<Series> sound =
        point.stream().filter(series -> isSpeed(series) && series.withheld() == null).toList();
    sound.stream()
        .mapToLong(Series::count)
        .filter(count -> count > 0)
        .min()
        .ifPresent(count -> row.put("samples", count));
    putMemory(row, runs.stream().map(Run::usage).toList());
    putStatus(row, sound.isEmpty() ? first(point, Series::withheld) : null, point);
    return row;
  }

  private static void putMemory(ObjectNode row, List<Usage> usages) {
    peak(usages, Usage::peakVramMib).ifPresent(mib -> row.put("peak_vram_gb", mib / 1024));
    peak(usages, Usage::peakRssMib).ifPresent(mib -> row.put("peak_rss_mib", mib));
  }

  private static Optional<Double> peak(
      List<Usage> usages, Function<Usage, @Nullable Double> sensor) {
    return usages.stream()
        .flatMap(usage -> Stream.ofNullable(sensor.apply(usage)))
        .max(Comparator.naturalOrder());
  }

  private static void putStatus(ObjectNode row, @Nullable String withheld, List<Series> point) {
    String caveat = first(point, Series::caveat);
    if (withheld != null) {
      row.put("status", "withheld").put("withheld", withheld);
    } else if (caveat != null) {
      row.put("status", "observed").put("caveat", caveat);
    } else {
      row.put("status", "validated");
    }
  }

  private static @Nullable String first(
      List<Series> point, Function<Series, @Nullable String> text) {
    return point.stream()
        .filter(RegistryRecordRows::isSpeed)
        .flatMap(series -> Stream.ofNullable(text.apply(series)))
        .findFirst()
        .orElse(null);
  }

  private static ObjectNode blank() {
    ObjectNode row = Json.object();
    Stream.of(
            "concurrency",
            "context_tokens",
            "output_tokens",
            "prefill_tok_s",
            "decode_tok_s",
            "decode_tok_s_per_stream",
            "ttft_ms_p50",
            "peak_vram_gb",
            "samples")
        .forEach(row::putNull);
    return row;
  }
}
