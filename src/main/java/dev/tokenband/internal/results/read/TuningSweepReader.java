package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.results.write.TuningKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A tuning script's list of llama.cpp settings, each with its average decode rate. */
final class TuningSweepReader {
  private static final Pattern NO_SETTING =
      Pattern.compile("label|error|status|(\\w+_)?(tps|ms|used|total)|(tps|vram)_\\w+");
  private static final Pattern NO_ERROR = Pattern.compile("(?i)false|none|null|0|-");
  private static final Pattern LABEL_VALUE = Pattern.compile("=[^|]*");

  private TuningSweepReader() {}

  static boolean recognises(SourceRecord row) {
    return row.hasAny("avg_tps", "best_tps");
  }

  static ParsedFile read(List<SourceRecord> rows) {
    ParsedFile parsed = new ParsedFile(FileKind.TUNING_SWEEP);
    List<SweepRecord.Row> sweepRows = new ArrayList<>();
    int stage = 0;
    String swept = "";
    for (SourceRecord row : rows) {
      ParsedRow entry = parsed.add(entry(row));
      // A stage's labels all name the same settings, as in "t=4 | tb=6".
      String names = entry.name.contains("=") ? LABEL_VALUE.matcher(entry.name).replaceAll("") : "";
      stage += names.isEmpty() || names.equals(swept) ? 0 : 1;
      swept = names;
      sweepRows.add(sweepRow(entry, stage));
    }
    parsed.sweep = new SweepRecord(Metric.DECODE, sweepRows, null, null, null, null, null);
    return parsed;
  }

  private static ParsedRow entry(SourceRecord row) {
    ParsedRow entry =
        new ParsedRow(Objects.requireNonNullElse(row.text("label"), "unlabelled"), null, 1);
    entry.settings.putAll(row.settings(key -> !NO_SETTING.matcher(key).matches()));
    Double average = row.figure("avg_tps");
    Double best = row.figure("best_tps");
    String error = failure(row);
    entry.putSingleStream(average, 0);
    if (average == null || error != null) {
      entry.rejectAll(error == null ? "it failed, with no rate" : "it failed: " + error);
    } else if (best != null && best < average * 0.999) {
      entry.rejectAll(
          "its best, %s, is below its average, %s"
              .formatted(ResultPhrases.rate(best), ResultPhrases.rate(average)));
    } else if (average.equals(best)) {
      entry.notes.add("its average equals its best, which suggests a single sample");
    }
    entry.put(Metric.PEAK_VRAM_MIB, row.total("vram_used"), 0);
    entry.vramTotalMib = row.total("vram_total");
    return entry;
  }

  private static @Nullable String failure(SourceRecord row) {
    String error = row.text("error");
    if (error != null && !NO_ERROR.matcher(error).matches()) {
      return error;
    }
    String status = row.text("status");
    return status != null && ResultPhrases.saysFailed(status) ? status : null;
  }

  private static SweepRecord.Row sweepRow(ParsedRow entry, int stage) {
    Double value = entry.value(Metric.DECODE);
    return new SweepRecord.Row(
        entry.number,
        stage,
        "candidate",
        entry.name,
        TuningKeys.flags(entry.settings),
        value == null ? "failed" : "measured",
        value,
        List.of(),
        null,
        entry.value(Metric.PEAK_VRAM_MIB),
        entry.faults.isEmpty() ? null : entry.faults.get(0));
  }
}
