package dev.tokenband.internal.results.write;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * sweep.json: a list of rows, as tuning scripts write them. A list has no place for what belongs to
 * the whole sweep, so each row repeats it.
 *
 * @param contextTokens the context that every row was measured at
 * @param vramTotalMib the memory of all GPUs, where a sensor gives it
 */
public record SweepFile(SweepRecord sweep, int contextTokens, @Nullable Double vramTotalMib) {
  public static final String FILE_NAME = "sweep.json";
  public static final int SCHEMA_VERSION = 1;

  /** Replaces the file atomically, so it can be called after every row. */
  public void write(Path file) {
    Disk.replace(file, Json.pretty(sweep.rows().stream().map(this::toJson).toList()));
  }

  private ObjectNode toJson(SweepRecord.Row row) {
    ObjectNode json = TuningKeys.of(row.flags());
    boolean isRate = sweep.metric().unit().equals(Metric.DECODE.unit()) && row.value() != null;
    json.put("avg_tps", isRate ? row.value() : null);
    json.put("best_tps", isRate ? row.samples().stream().max(Double::compare).orElse(null) : null);
    json.put("vram_used", row.vramMib());
    json.put("vram_total", vramTotalMib);
    json.put("label", row.label());
    json.put("schema_version", SCHEMA_VERSION);
    json.put("metric", sweep.metric().name());
    json.put("context_tokens", contextTokens);
    json.setAll(Json.MAPPER.<ObjectNode>valueToTree(row));
    json.put("winner", sweep.winner());
    json.put("gain", sweep.gain());
    json.put("gain_low", sweep.gainLow());
    json.put("gain_high", sweep.gainHigh());
    json.put("void_from_row", sweep.voidFromRow());
    return json;
  }
}
