package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Doubt;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** A local-ai-registry speed sweep: bare, or inside the API's envelope. */
final class RegistryReader {

  /** Keys that are no settings. Any other text, such as a label, may tell two rows apart. */
  private static final Pattern NO_SETTING =
      Pattern.compile(
          "status|withheld|caveat|concurrency|samples|errors|requests"
              + "|\\w*(tok_s|tokens|seconds|_ms|_gb|_mib|_bytes)\\w*");

  private static final Pattern TTFT = percentiles("ttft");
  private static final Pattern TPOT = percentiles("tpot");
  private static final Pattern ITL = percentiles("itl");
  private static final double FILLED = 0.98;
  private static final String DISTURBED = new Doubt(Doubt.Reason.DISTURBED, "").text();

  private RegistryReader() {}

  private static Pattern percentiles(String latency) {
    return Pattern.compile(latency + "_ms_p(\\d{1,2}(?:\\.\\d{1,4})?)");
  }

  static boolean recognises(SourceRecord record) {
    return record.hasAny("rows")
        && (record.hasAny("recipe_id")
            || record.node().path("schema_version").asText().startsWith("local-ai-registry/"));
  }

  static ParsedFile read(List<SourceRecord> records) {
    ParsedFile parsed = new ParsedFile(FileKind.REGISTRY_SWEEP);
    for (SourceRecord record : records) {
      String version = record.text("schema_version");
      if (version != null && !version.equals(RegistryRecord.SCHEMA)) {
        throw BadFile.newerVersion(version, RegistryRecord.SCHEMA);
      }
      List<SourceRecord> rows = record.children("rows");
      for (int i = 0; i < rows.size(); i++) {
        boolean retaken = i + 1 < rows.size() && isRetake(rows.get(i), rows.get(i + 1));
        parsed.add(entry(record, rows.get(i), retaken));
      }
      Integer points = record.child("metrics").count("point_count");
      if (points != null && points != rows.size()) {
        parsed.notes.add(
            "metrics.point_count is %s, and the number of rows %s.".formatted(points, rows.size()));
      }
    }
    parsed.label = records.size() == 1 ? records.get(0).text("recipe_id") : null;
    return parsed;
  }

  /** Tokenband keeps a window that other load disturbed, and takes it again at once. */
  private static boolean isRetake(SourceRecord row, SourceRecord next) {
    return String.valueOf(row.text("withheld")).startsWith(DISTURBED)
        && Objects.equals(row.count("context_tokens"), next.count("context_tokens"))
        && Objects.equals(row.count("concurrency"), next.count("concurrency"));
  }

  private static ParsedRow entry(SourceRecord record, SourceRecord row, boolean retaken) {
    String status = Objects.requireNonNullElse(row.text("status"), "no status");
    ParsedRow entry =
        new ParsedRow(
            Objects.requireNonNullElse(row.text("label"), status),
            row.count("context_tokens"),
            row.positiveCount("concurrency"));
    entry.set("recipe", record.text("recipe_id"));
    entry.set("engine", record.child("metrics").text("inference_engine_version"));
    entry.set("model", record.child("source").text("model"));
    entry.set("machine", record.child("source").text("machine"));
    entry.settings.putAll(
        row.settings(
            key -> row.node().path(key).isTextual() && !NO_SETTING.matcher(key).matches()));
    if (retaken) {
      entry.notes.add("repeated, and not judged: " + row.text("withheld"));
      return entry;
    }
    putFigures(entry, row);
    String caveat = row.text("caveat");
    if (row.isTrue("capacity_limited")) {
      caveat = "capacity limited: the server queued requests or ran fewer at once";
    }
    if (caveat != null) {
      entry.notes.add(caveat);
      entry.caveatOnAll(caveat);
    }
    checkSoundness(entry, row, status);
    RateChecks.streamsMakeTheSum(entry);
    RateChecks.tokensOverTime(entry, row, "output_tokens", "measurement_seconds");
    return entry;
  }

  private static void putFigures(ParsedRow entry, SourceRecord row) {
    int samples = row.count("samples", 0);
    Double sum = row.figure("decode_tok_s");
    Double one = row.figure("decode_tok_s_per_stream");
    Integer streams = entry.concurrency;
    if (streams != null && one == null && sum != null) {
      one = sum / streams;
    } else if (streams != null && streams == 1 && sum == null) {
      sum = one;
    }
    entry.put(Metric.DECODE, one, samples);
    entry.put(Metric.AGGREGATE_DECODE, sum, samples);
    entry.put(Metric.PREFILL, row.figure("prefill_tok_s"), row.count("prefill_samples", samples));
    int requests = row.count("requests", samples);
    entry.putLatency(Metric.TTFT_MS, row.figure("ttft_ms_p50"), requests, row, TTFT);
    entry.putLatency(Metric.TPOT_MS, row.figure("tpot_ms_p50"), requests, row, TPOT);
    entry.putLatency(Metric.ITL_MS, row.figure("itl_ms_p50"), requests, row, ITL);
    Double vramGib = row.figure("peak_vram_gb");
    entry.put(Metric.PEAK_VRAM_MIB, vramGib == null ? null : vramGib * 1024, 0);
    entry.put(Metric.PEAK_RSS_MIB, row.figure("peak_rss_mib"), 0);
  }

  private static void checkSoundness(ParsedRow entry, SourceRecord row, String status) {
    String withheld = row.text("withheld");
    if (ResultPhrases.saysFailed(status)) {
      entry.rejectAll(
          withheld == null
              ? "its status is " + status
              : withheld.startsWith(status) ? withheld : status + ": " + withheld);
    } else {
      entry.rejectIfEmpty();
    }
    int errors =
        row.node().path("errors").isArray() ? row.list("errors").size() : row.count("errors", 0);
    if (errors > 0) {
      entry.rejectAll(errors + " of its requests failed");
    }
    Double running = row.number("effective_concurrency");
    int streams = entry.concurrency == null ? 0 : entry.concurrency;
    if (row.isTrue("underfilled")
        || (running != null && streams > 1 && running < FILLED * streams)) {
      entry.rejectAll(
          running == null
              ? "underfilled"
              : "underfilled: %s of %s streams ran".formatted(Numbers.fixed(running, 2), streams));
    }
  }
}
