package dev.tokenband.internal.results.report;

import static dev.tokenband.internal.results.report.Pages.findings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Fence;
import dev.tokenband.internal.core.judge.FenceJudge;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportsTest {
  private static List<CSVRecord> csv(ReportContent findings) throws IOException {
    try (CSVParser rows =
        CSVParser.parse(CsvExport.of(findings), CSVFormat.DEFAULT.builder().setHeader().get())) {
      return rows.getRecords();
    }
  }

  @Test
  void theSummaryLeadsWithWhatFailed() {
    assertThat(MarkdownSummary.of(findings(SampleReceipts.pass(), SampleReceipts.regression())))
        .containsSubsequence(
            "Tokenband: 1 of 2 tests did not pass\n",
            "REGRESSION | ` SpeedTest.decodeAt4K ` | ` decode at 4096: 24.10 tok/s, expected 31-59",
            "PASS | ` SpeedTest.decodeHoldsAtDepth `",
            "```text\nmvn test -Dtest='com.example.SpeedTest#decodeAt4K'\n```");
  }

  @Test
  void hostileTextCannotLeaveItsCodeSpanOrBlock() {
    String summary =
        MarkdownSummary.of(
            findings(SampleReceipts.error().label("a`|\\|\n# b").error("```\n<img>")));

    assertThat(summary)
        .contains("| `` SpeedTest.largeModel a`\\|\\ \\| # b `` | ```` ``` ```` |\n")
        .contains("````text\n```\n<img>\n````\n");
  }

  @Test
  void theSummaryStaysUnderTheLimitOfGitHub() {
    String large = "\uD83D\uDE00".repeat(10_000);
    ReceiptBuilder[] tests =
        IntStream.range(0, 250)
            .mapToObj(i -> new ReceiptBuilder(large).machine(large + i).error(large))
            .toArray(ReceiptBuilder[]::new);

    String summary = MarkdownSummary.of(findings(tests));

    assertThat(summary.length()).isLessThan(65_536);
    assertThat(summary)
        .containsPattern("The HTML report has 2\\d\\d more")
        .endsWith("has the rest.\n");
  }

  @Test
  void theCsvHasEachFigureAndLeavesAWithheldOneEmpty() throws IOException {
    List<CSVRecord> rows =
        csv(findings(SampleReceipts.regression(), SampleReceipts.voided(), SampleReceipts.error()));

    assertThat(rows).allMatch(CSVRecord::isConsistent);
    assertThat(rows)
        .extracting(
            r -> r.get("outcome"), r -> r.get("metric"), r -> r.get("value"), r -> r.get("max"))
        .contains(
            tuple("REGRESSION", "DECODE", "24.100", "24.600"),
            tuple("VOID", "DECODE", "", ""),
            tuple("ERROR", "", "", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+1", "-ngl 99", "@SUM(A1)", "\t=1", " =a;=b,\"c\""})
  void aSpreadsheetRunsNoCell(String text) throws IOException {
    CSVRecord row = csv(findings(Pages.hostile(text))).get(0);

    assertThat(List.of(row.get("label"), row.get("machine"), row.get("model")))
        .containsOnly("'" + text.replace('\t', ' '));
  }

  @Test
  void actionBenchmarkGetsEachDirectionApart() throws IOException {
    ReportContent findings = findings(SampleReceipts.regression());

    JsonNode bigger = Json.MAPPER.readTree(TrackerExports.actionBenchmark(findings, true));
    JsonNode smaller = Json.MAPPER.readTree(TrackerExports.actionBenchmark(findings, false));

    assertThat(bigger.get(0).toString())
        .startsWith(
            "{\"name\":\"com.example.SpeedTest#decodeAt4K: decode at 4096\",\"unit\":\"tok/s\",\"value\":24.1,\"range\":\"± 0.35\"");
    assertThat(bigger.findValuesAsText("unit")).containsOnly("tok/s");
    assertThat(smaller.findValuesAsText("name"))
        .containsExactly("com.example.SpeedTest#decodeAt4K: TTFT at 4096");
  }

  @Test
  void bencherGetsAMeasureForEachMetric() throws IOException {
    JsonNode benchmark =
        Json.MAPPER
            .readTree(TrackerExports.bencher(findings(SampleReceipts.regression())))
            .get("com.example.SpeedTest#decodeAt4K at 4096");

    assertThat(benchmark.fieldNames()).toIterable().containsExactly("decode", "prefill", "ttft-ms");
    assertThat(benchmark.get("decode"))
        .hasToString("{\"value\":24.1,\"lower_value\":23.9,\"upper_value\":24.6}");
  }

  @Test
  void trackersGetNothingThatIsInDoubt() throws IOException {
    ReportContent findings =
        findings(
            SampleReceipts.pass().verdict(Verdict.of(Outcome.VOID, "fence", "NETNS did not hold")),
            SampleReceipts.regression().verdict(Verdict.of(Outcome.VOID, "prefill", "impossible")),
            SampleReceipts.concurrency().unfinished());

    assertThat(Json.MAPPER.readTree(TrackerExports.bencher(findings))).isEmpty();
    assertThat(Json.MAPPER.readTree(TrackerExports.actionBenchmark(findings, true))).isEmpty();
  }

  @Test
  void theCsvTellsArrivalRatesApart() throws IOException {
    assertThat(csv(findings(RateChartsTest.search(), SampleReceipts.error())))
        .allMatch(row -> row.isConsistent() && row.get("schema_version").equals("2"))
        .extracting(r -> r.get("metric"), r -> r.get("rate"), r -> r.get("value"))
        .contains(
            tuple("CAPACITY", "", "4.000"),
            tuple("TTFT_MS", "2", "200.000"),
            tuple("TTFT_MS", "8", "800.000"));
  }

  @Test
  void theCsvWithholdsWhatItsOwnTestVoided() throws IOException {
    Verdict missed = FenceJudge.judge(Fence.QUIET, List.of(), Map.of("quiet", "a build ran"));

    assertThat(csv(findings(SampleReceipts.pass().verdict(missed))))
        .isNotEmpty()
        .allMatch(row -> row.get("value").isEmpty() && row.get("note").contains("a build ran"));
  }
}
