package dev.tokenband.internal.results.read;

import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** llama-bench's rows, under the keys of its JSON. Each figure is the tool's own mean. */
final class LlamaBenchReader {
  /** pp512, tg 128, pp512+tg128, tg32 @ d4096, and the tg128@pp512 of ik_llama.cpp. */
  static final Pattern TEST =
      Pattern.compile(
          "(?:pp ?(?<pp>\\d{1,9}))? ?\\+? ?(?:tg ?(?<tg>\\d{1,9}))?"
              + "(?<=\\d)(?: ?@ ?(?:d|pp) ?(?<depth>\\d{1,9}))?");

  private static final Set<String> NO_SETTING =
      Set.of(
          "n_prompt",
          "n_gen",
          "n_depth",
          "test",
          "avg_ns",
          "stddev_ns",
          "avg_ts",
          "stddev_ts",
          "model_type",
          "build_number");

  /** The mean of rates is not the rate of the mean time, so the two agree only roughly. */
  private static final double CLOCK_TOLERANCE = 0.05;

  private static final Pattern ERROR =
      Pattern.compile("error: failed to (?:load model|create context|run )[^\\n]{0,100}");

  private record Test(int prompt, int generated, int depth) {
    String workload() {
      return (prompt > 0 ? "pp" + prompt : "")
          + (prompt > 0 && generated > 0 ? "+" : "")
          + (generated > 0 ? "tg" + generated : "");
    }
  }

  private LlamaBenchReader() {}

  static boolean recognises(SourceRecord row) {
    return row.hasAny("avg_ts", "stddev_ts", "avg_ns");
  }

  static ParsedFile read(List<SourceRecord> rows) {
    return ParsedFile.of(FileKind.LLAMA_BENCH, rows.stream().map(LlamaBenchReader::entry));
  }

  /** A run that dies prints its error and leaves the rows so far, which look complete. */
  static void noticeErrors(String text, ParsedFile parsed) {
    Matcher error = ERROR.matcher(text);
    if (error.find()) {
      parsed.distrust("llama-bench stopped early, so rows are missing: " + error.group().strip());
    }
  }

  private static ParsedRow entry(SourceRecord row) {
    Test test = test(row);
    ParsedRow entry =
        new ParsedRow(
            test.workload() + (test.depth() > 0 ? " @ d" + test.depth() : ""), test.depth(), 1);
    entry.set(RowLabels.TEST, test.workload());
    entry.set("model", row.text("model_type"));
    entry.set("build", row.text("build_number"));
    // JSON has true where the tables have 1.
    row.settings(key -> !NO_SETTING.contains(key))
        .forEach((key, v) -> entry.set(key, v.equals("true") ? 1 : v.equals("false") ? 0 : v));
    Double rate = row.figure("avg_ts");
    int samples = row.list("samples_ts").size();
    if (test.prompt() > 0 && test.generated() > 0) {
      String shown = rate == null ? "its rate" : ResultPhrases.rate(rate);
      entry.notes.add(shown + " mixes prefill and decode, so it counts as neither");
    } else if (rate == null) {
      entry.reject("it has no rate", test.prompt() > 0 ? Metric.PREFILL : Metric.DECODE);
    } else {
      if (test.prompt() > 0) {
        entry.put(Metric.PREFILL, rate, samples);
      } else {
        entry.putSingleStream(rate, samples);
      }
      entry.caveatOnAll("llama-bench's mean, no server");
      entry.putDeviation(
          test.prompt() > 0 ? Metric.PREFILL : Metric.DECODE, row.number("stddev_ts"));
      check(entry, row, rate, test.prompt() + test.generated());
    }
    return entry;
  }

  private static void check(ParsedRow entry, SourceRecord row, double rate, int tokens) {
    Double nanos = row.total("avg_ns");
    Double deviation = row.number("stddev_ts");
    double scatter = deviation == null ? 0 : deviation / rate;
    if (nanos != null) {
      double byClock = tokens * 1e9 / nanos;
      if (ResultPhrases.spread(List.of(rate, byClock)) > CLOCK_TOLERANCE + scatter) {
        entry.rejectAll(
            "avg_ts is %s, but its tokens and avg_ns give %s"
                .formatted(ResultPhrases.rate(rate), ResultPhrases.rate(byClock)));
      }
    }
    if (scatter > ResultAudit.DISAGREEMENT) {
      entry.notes.add("its samples scatter by " + Numbers.percent(scatter, 0));
    } else if (deviation != null && deviation == 0 && !row.hasAny("samples_ts")) {
      entry.notes.add("its deviation is 0, which suggests a single sample");
    }
  }

  private static Test test(SourceRecord row) {
    String name = row.text("test");
    Matcher named = TEST.matcher(name == null ? "" : name);
    Test test =
        named.matches()
            ? new Test(count(named, "pp"), count(named, "tg"), count(named, "depth"))
            : new Test(row.count("n_prompt", 0), row.count("n_gen", 0), row.count("n_depth", 0));
    if (test.workload().isEmpty()) {
      throw new BadFile(
          "%s names no test that is known%s. Restore its test, or its n_prompt and n_gen."
              .formatted(row.place(), name == null ? "" : " (" + BadFile.excerpt(name) + ")"));
    }
    return test;
  }

  private static int count(Matcher named, String group) {
    return named.group(group) == null ? 0 : Integer.parseInt(named.group(group));
  }
}
