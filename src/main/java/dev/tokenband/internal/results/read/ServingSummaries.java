package dev.tokenband.internal.results.read;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.support.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The summaries that vLLM's and SGLang's load generators print, under the keys of their JSON. */
final class ServingSummaries {
  private static final String OPENING = "= Serving Benchmark Result =";
  private static final Pattern FIELD =
      Pattern.compile("[#>\\h]*+([A-Za-z][^:]{0,60}+):\\h*+([\\w.,+ -]{1,40}?)\\h*+(?:\\(.*)?");
  private static final Pattern LATENCY =
      Pattern.compile("(median|p[\\d.]{1,7}) (ttft|tpot|itl|e2el|e2e latency) \\(ms\\)");
  private static final Map<String, String> JSON_KEYS =
      Map.ofEntries(
          Map.entry("backend", "backend"),
          Map.entry("successful requests", "completed"),
          Map.entry("failed requests", "failed"),
          Map.entry("request rate configured (rps)", "request_rate"),
          Map.entry("traffic request rate", "request_rate"),
          Map.entry("burstiness factor", "burstiness"),
          Map.entry("maximum request concurrency", "max_concurrency"),
          Map.entry("max request concurrency", "max_concurrency"),
          Map.entry("benchmark duration (s)", "duration"),
          Map.entry("total input tokens", "total_input_tokens"),
          Map.entry("total generated tokens", "total_output_tokens"),
          Map.entry("total generated tokens (retokenized)", "total_output_tokens_retokenized"),
          Map.entry("output token throughput (tok/s)", "output_throughput"));

  /** vLLM prints these before the run, and older releases nowhere else. */
  private static final Set<String> ANNOUNCED =
      Set.of("request_rate", "burstiness", "max_concurrency");

  private final List<SourceRecord> runs = new ArrayList<>();
  private ObjectNode run = Json.object();
  private boolean inSummary;

  private ServingSummaries() {}

  /** Empty where the text has no such summary. */
  static List<SourceRecord> in(String text) {
    ServingSummaries summaries = new ServingSummaries();
    if (text.contains(OPENING)) {
      SavedText.forEachShortLine(text, summaries::read);
    }
    for (SourceRecord run : summaries.runs) {
      if (!run.hasAny("output_throughput")) {
        throw new BadFile(
            "the summary at " + run.place() + " is cut off. Paste all of it, or remove it.");
      }
    }
    return summaries.runs;
  }

  private void read(String line, int number) {
    Matcher field = FIELD.matcher(line);
    if (line.contains(OPENING)) {
      run = inSummary ? Json.object() : run;
      inSummary = true;
      runs.add(new SourceRecord(run, "line " + number));
      FileLimits.requireRows(runs.size());
    } else if (inSummary && line.contains("=".repeat(20))) {
      run = Json.object();
      inSummary = false;
    } else if (field.matches()) {
      String key = keyOf(field.group(1).strip().toLowerCase(Locale.ROOT));
      if (key != null && (inSummary || ANNOUNCED.contains(key))) {
        String value = field.group(2);
        // As in the JSON, 0.20 is 0.2.
        run.put(
            key,
            key.equals("request_rate") && value.contains(".")
                ? value.replaceFirst("\\.?0+$", "")
                : value.equals("not set") ? null : value);
      }
    }
  }

  private static @Nullable String keyOf(String label) {
    Matcher latency = LATENCY.matcher(label);
    return latency.matches()
        ? latency.group(1) + "_" + latency.group(2).replace(' ', '_') + "_ms"
        : JSON_KEYS.get(label);
  }
}
