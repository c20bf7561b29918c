package dev.tokenband.internal.results.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.judge.BuildJudge;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.ServerFacts;
import dev.tokenband.internal.core.result.Setup;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.results.receipt.ReceiptRows;
import dev.tokenband.internal.support.Json;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsoleSummaryTest {
  @ParameterizedTest
  @CsvSource({"false, none (by /slots)", "true, loaded (by /slots)", ", unknown"})
  void aDraftHeadThatTheLogLeavesOpenIsTakenFromTheApi(Boolean slots, String shown) {
    Setup.Model model = ReceiptBuilder.setup(1).model();
    Setup setup =
        new Setup(
            null,
            null,
            model,
            List.of(),
            List.of(),
            Map.of(),
            ServerFacts.UNKNOWN,
            slots,
            List.of());

    String summary =
        ConsoleSummary.of(
            SampleReceipts.pass().setup(setup).build(), Path.of("receipt.json"), true);

    assertThat(summary).contains("draft head  " + shown + "\n");
  }

  @Test
  void aPassShowsWhatItsJudgedFiguresRestOn() {
    String caveat = "a window reaches only the first 12 of the 40 rows";
    Series ttft = Series.of(new Cell(Metric.TTFT_MS, 9, 1), List.of(90.0)).withCaveat(caveat);
    ReceiptBuilder receipt = SampleReceipts.pass().series(ttft);
    assertThat(ConsoleSummary.of(receipt.build(), Path.of("a"), false)).doesNotContain(caveat);

    BandJudge.judge(Band.between(Metric.TTFT_MS, 9, 1, 1, 100), List.of(ttft))
        .forEach(receipt::verdict);

    assertThat(ConsoleSummary.of(receipt.build(), Path.of("a"), false)).contains(caveat);
  }

  @Test
  void figuresOfACheckupAreToldApartByTheirPart() {
    Cell cell = new Cell(Metric.DECODE, 32, 1);
    TestReceipt receipt =
        SampleReceipts.pass()
            .series(Series.of(cell.in("short answers"), List.of(90.0)))
            .series(Series.of(cell.in("the chat route"), List.of(40.0)))
            .verdict(Verdict.of(Outcome.REGRESSION, "check-up", "slower"))
            .build();

    assertThat(ConsoleSummary.of(receipt, Path.of("a"), true))
        .contains("decode (short answers)", "decode (the chat route)");
    assertThat(ReceiptRows.of(receipt.series()))
        .map(ResultFile.Row::label)
        .contains("median (short answers)", "median (the chat route)");
  }

  @Test
  void aWarningAboutTheBuildIsPrintedOnce() {
    ObjectNode setup = Json.MAPPER.valueToTree(ReceiptBuilder.setup(9222));
    setup.withObject("/facts").put("placement", "CPU").putArray("cpu_features").add("FMA");
    ReceiptBuilder builder =
        SampleReceipts.pass().setup(Json.MAPPER.convertValue(setup, Setup.class));
    String unused =
        BuildJudge.unusedCpuFeatures(builder.build().setup().facts(), builder.build().machine())
            .orElseThrow();
    TestReceipt receipt = builder.warning(unused).warning("busy").build();
    assertThat(ConsoleSummary.of(receipt, Path.of("a"), false)).contains(unused, "busy");
    assertThat(ConsoleSummary.of(receipt, Path.of("b"), false))
        .contains("busy")
        .doesNotContain(unused);
  }

  @ParameterizedTest
  @CsvSource({
    "com.example.Speed$Deep, at4K, Speed$Deep#at4K",
    "gate, qwen2.5-7b, gate#qwen2.5-7b",
    "qwen2.5, decode, qwen2.5#decode",
    "gate.nightly, decode, gate.nightly#decode"
  })
  void aNameLosesOnlyAJavaPackage(String suite, String test, String shown) {
    ReceiptBuilder receipt = SampleReceipts.pass().inClass(suite).method(test);

    assertThat(ConsoleSummary.verdict(receipt.build())).isEqualTo("Tokenband " + shown + ": PASS");
    assertThat(Pages.findings(receipt).tests().get(0).name())
        .isEqualTo(shown.replaceAll("[#$]", "."));
  }

  @Test
  void manyFiguresStayAFewLinesAndAFailureShowsOnlyItsMisses() {
    ReceiptBuilder receipt = new ReceiptBuilder("many");
    for (int context = 1; context <= 30; context++) {
      Series decode = Series.of(new Cell(Metric.DECODE, context, 1), List.of(40.0));
      BandJudge.judge(Band.between(Metric.DECODE, context, 1, 1, 100), List.of(decode))
          .forEach(receipt.series(decode)::verdict);
    }
    assertThat(ConsoleSummary.of(receipt.build(), Path.of("a"), false))
        .contains("and 27 more")
        .hasLineCount(7);
    assertThat(
            ConsoleSummary.of(receipt.build(), Path.of("a"), true)
                .lines()
                .filter(line -> line.endsWith("PASS")))
        .hasSize(30);

    BandJudge.judge(Band.between(Metric.DECODE, 30, 1, 50, 60), receipt.build().series())
        .forEach(receipt::verdict);
    assertThat(ConsoleSummary.of(receipt.build(), Path.of("a"), false))
        .contains("REGRESSION")
        .doesNotContain("PASS");
  }
}
