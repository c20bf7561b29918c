package dev.tokenband.internal.results.report;

import static dev.tokenband.internal.results.report.Pages.findings;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlPageTest {
  @TempDir Path folder;

  private String page(ReceiptBuilder... receipts) throws IOException {
    return Pages.html(findings(receipts), folder);
  }

  @Test
  void failuresComeFirstAndOpen() throws IOException {
    String page = page(SampleReceipts.pass(), SampleReceipts.voided(), SampleReceipts.regression());

    assertThat(page)
        .contains("<h1>2 of 3 tests did not pass</h1>")
        .containsSubsequence(
            "id=\"test-1\" open>",
            "decode at 4096: 24.10 tok/s, expected 31-59",
            "id=\"test-2\" open>",
            SampleReceipts.WITHHELD,
            "id=\"test-3\">",
            "SpeedTest.decodeHoldsAtDepth");
  }

  @Test
  void showsTheProofAndTheCommandThatRepeatsTheTest() throws IOException {
    assertThat(page(SampleReceipts.regression()))
        .contains("load_tensors: offloaded 49/49 layers to GPU")
        .contains("com.example.SpeedTest#decodeAt4K&#39;</code>");
  }

  @Test
  void aKilledTestIsNotGreen() throws IOException {
    assertThat(page(SampleReceipts.pass().unfinished()))
        .contains("<header class=\"bad\">", "1 of 1 test did not pass")
        .contains("killed or is still running, in phase measure");
  }

  @Test
  void theMessageThatDecidedTheOutcomeLeads() {
    ReportedTest hung =
        findings(SampleReceipts.regression().error("the server hung")).tests().get(0);
    ObjectNode alsoAsserted = Json.MAPPER.valueToTree(SampleReceipts.regression().build());
    ReportedTest slow = entry(alsoAsserted.put("error", "expected 3"));

    assertThat(hung.headline()).isEqualTo("the server hung");
    assertThat(slow.headline()).startsWith("decode at 4096: 24.10");
    assertThat(ReceiptCard.of("a", slow, "", "", List.of()).findings())
        .extracting(ReceiptCard.Finding::status)
        .containsExactly(DisplayStatus.REGRESSION, DisplayStatus.FAILED);
  }

  @Test
  void aTestIsNamedByItsMethodAndInvocation() {
    ObjectNode receipt =
        Json.MAPPER.valueToTree(SampleReceipts.pass().label("Q4 on the 3090").build());
    ReportedTest entry = entry(receipt.put("test", "a.b.Speed$Deep#at_4").put("invocation", "2"));

    assertThat(entry.name()).isEqualTo("Speed.Deep.at_4 [2]");
    assertThat(entry.fullName()).isEqualTo("a.b.Speed$Deep#at_4 [2]");
    assertThat(entry.label()).isEqualTo("Q4 on the 3090");
  }

  private ReportedTest entry(ObjectNode receipt) {
    return ReportedTest.of(
        folder.resolve("receipt.json"), Json.MAPPER.convertValue(receipt, TestReceipt.class));
  }

  @Test
  void aWarningOfEveryTestIsSaidOnce() throws IOException {
    assertThat(
            page(
                SampleReceipts.pass().warning("no AVX").warning("busy"),
                SampleReceipts.regression().warning("no AVX"),
                SampleReceipts.error()))
        .containsOnlyOnce("no AVX")
        .contains("2 tests: no AVX", "\"warning\">busy");
  }

  @Test
  void noTestsIsNotGreen() throws IOException {
    assertThat(page()).contains("<header class=\"void\">", "No tests ran");
  }

  @Test
  void hostileTextStaysText() throws IOException {
    String page = page(Pages.hostile(Pages.HOSTILE + "\u202e\u001b"), SampleReceipts.regression());

    assertThat(page)
        .contains("&lt;img src&#x3D;x onerror&#x3D;alert(1)&gt;&quot;&#39;&amp;amp; {{id}}")
        .doesNotContain("<img", "\u202e", "\u001b")
        .containsOnlyOnce("</style>");
  }

  @Test
  void refersToNothingOutsideItself() throws IOException {
    SampleReceipts.all().forEach(receipt -> SampleReceipts.write(receipt, folder));

    assertThat(Pages.html(ReportSources.named(List.of(folder), Progress.SILENT), folder))
        .doesNotContain("<script", "url(", "@import", " src=")
        .doesNotContainPattern("href=\"(?!#|data:,)");
  }

  @Test
  void figuresThatAreNotFiniteReachNoShape() throws IOException {
    Comparison.Change open =
        new Comparison.Change(
            SampleReceipts.DECODE_4K,
            Outcome.VOID,
            Double.NaN,
            Double.NEGATIVE_INFINITY,
            Double.POSITIVE_INFINITY,
            List.of(Double.NaN));
    Comparison comparison =
        new Comparison("base", null, "interleaved", 0.05, 1, 2, 3, List.of(open), null, List.of());

    assertThat(page(new ReceiptBuilder("undecided").comparison(comparison)))
        .contains("change against base")
        .doesNotContain("NaN", "Infinity");
  }

  @Test
  void aRedTestHasNoGreenNeedleBesideIt() {
    ReportedTest failed = findings(SampleReceipts.pass().error("the server hung")).tests().get(0);
    ReportedTest passed = findings(SampleReceipts.pass()).tests().get(0);

    assertThat(ReceiptCard.of("a", failed, "", "", List.of()).gauge()).isNull();
    assertThat(ReceiptCard.of("b", passed, "", "", List.of()).gauge()).isNotNull();
  }

  @Test
  void everyFailureIsListedAtTheTopByItsKind() throws IOException {
    String page = Pages.html(Pages.crowd(), folder);
    String top = page.substring(page.indexOf("<nav"), page.indexOf("</nav>"));
    assertThat(top).containsSubsequence("15 REGRESSION", "3 ERROR", "3 VOID");
    assertThat(top.split("href=", -1)).hasSize(1 + 21);
  }

  @Test
  void invocationsAreInOrderAndEqualClassesShowTheirPackages() {
    ReportContent content =
        findings(
            new ReceiptBuilder("m").invocation(10, "q8"),
            new ReceiptBuilder("m").invocation(2, "q4"),
            new ReceiptBuilder("n").inClass("cpu.Speed"),
            new ReceiptBuilder("n").inClass("gpu.Speed"));
    assertThat(content.tests())
        .map(ReportedTest::name)
        .containsExactly("SpeedTest.m [2] q4", "SpeedTest.m [10] q8", "cpu.Speed.n", "gpu.Speed.n");
  }

  @Test
  void anImportedLogShowsItsTailsAndDeviations() throws IOException {
    Disk.replace(
        folder.resolve("in/bench.log"),
        """
  {"output_throughput": 90, "completed": 200, "median_tpot_ms": 10, "p99_tpot_ms": 17.5, "std_tpot_ms": 1.25, "median_itl_ms": 9.5}
  """);
    Disk.replace(folder.resolve("in/other.log"), "nothing");
    List<String> skipped = new ArrayList<>();
    assertThat(Pages.html(ReportSources.named(List.of(folder.resolve("in")), skipped::add), folder))
        .contains("TPOT ms\">10.00 ± 1.25", "p99 TPOT ms\">17.50", "ITL ms\">9.50");
    assertThat(skipped).singleElement().asString().contains("other.log");
  }

  @Test
  void aMatrixRowShowsNoLabelThatNobodyGave() {
    ReceiptBuilder row = SampleReceipts.pass().invocation(2, "q8", "on");

    assertThat(findings(row.label(row.build().rowId() + " [q8, on]")).tests().get(0).label())
        .isEmpty();
  }
}
