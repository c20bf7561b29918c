package dev.tokenband.internal.results.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.tokenband.Arrivals;
import dev.tokenband.Context;
import dev.tokenband.Conversation;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.ExpectSlo;
import dev.tokenband.LlamaServer;
import dev.tokenband.Metric;
import dev.tokenband.Stage;
import dev.tokenband.Sweep;
import dev.tokenband.Workload;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.testing.Gate;
import dev.tokenband.testing.ReceiptBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The page of a real run, in a real browser. Its screenshots stay in target/screenshots. */
@Tag("compat")
class BrowserTest {
  private static final String TINY = "synthetic:dense,layers=1";
  private static final int DESKTOP = 1100;
  private static final int PHONE = 360;

  /** The labels of each drawing that overlap another, or leave the screen. */
  private static final String ILLEGIBLE =
      """
    [...document.querySelectorAll('svg')].flatMap(svg => {
      const labels = [...svg.querySelectorAll('text')].filter(t => t.checkVisibility()).map(t => [t.textContent, t.getBoundingClientRect()]);
      const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
      return labels.filter(([, a]) => a.left < 0 || a.right > innerWidth || labels.some(([, b]) => a !== b && overlap(a, b)))
        .map(([text]) => text);
    }).concat([...document.querySelectorAll('td')].filter(td => td.getBoundingClientRect().right > innerWidth).map(td => td.textContent))
    """;

  @TempDir static Path output;
  @TempDir static Path servingOutput;
  private static Chromium chromium;

  @LlamaServer(model = TINY, args = "-t 1")
  @Context(64)
  @Workload(tokens = 32)
  static class Speed {
    @Test
    @LlamaServer(model = TINY, args = "-t 1", label = "${hostile}")
    @Context({64, 256})
    @ExpectBand(floor = 0.001, min = 0.01, max = 1e7, ceiling = 1e8)
    void passes() {}

    @Test
    @ExpectBand(floor = 0.001, min = 1e7, max = 2e7, ceiling = 1e8)
    void regresses() {}

    @Test
    @ExpectBand(min = 0.001, max = 0.002, ceiling = 0.003)
    void isVoid() {}

    @Test
    @LlamaServer(model = "synthetic:dense,layers=8", args = "-t 1")
    @ExpectNoSlowerThan(model = TINY, budgetSeconds = 20)
    void compares() {}

    @Test
    @Sweep(value = @Stage({"--no-such-flag", "-c 65536"}), metric = Metric.PEAK_RSS_MIB)
    void sweeps() {}
  }

  @LlamaServer(model = "synthetic:dense,width=64,layers=1", args = "-t 1")
  @Context(64)
  @Workload(tokens = 16, repeats = 1)
  static class Serving {
    @Test
    @Context(256)
    @Conversation(turns = 4, messageTokens = 16)
    @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.5)
    void chats() {}

    @Test
    @Arrivals(
        value = {5, 10, 20},
        windowSeconds = 2)
    @ExpectSlo(ttftMs = 5000, share = 0.5)
    void arrives() {}

    @ParameterizedTest
    @CsvSource({"1, on", "1, off", "2, on", "2, off"})
    @LlamaServer(model = "synthetic:dense,width=64,layers=${0}", args = "-t 1 -fa ${1}")
    @Workload(tokens = 256, repeats = 1)
    @ExpectBand(min = 0.01)
    void matrix(int layers, String flashAttention) {}

    @Test
    @Arrivals(value = 20, windowSeconds = 2)
    @ExpectSlo(ttftMs = 5000, latencyMs = 9000, share = 0.5)
    void oneRate() {}
  }

  @BeforeAll
  static void runTheTests() {
    new Gate(Speed.class, output).set("hostile", Pages.HOSTILE).runAll();
    new Gate(Serving.class, servingOutput).runAll();
    chromium = new Chromium();
  }

  @AfterAll
  static void closeTheBrowser() {
    if (chromium != null) {
      chromium.close();
    }
  }

  private static Page report(int width, ColorScheme scheme) {
    return chromium.open(output.resolve(Publisher.PAGE), width, scheme);
  }

  private static Locator card(Page page, String method) {
    return page.locator(".test", new Page.LocatorOptions().setHasText("." + method));
  }

  private static void unfold(Page page) {
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)");
  }

  private static void assertLegible(Page page, String name) {
    int width = page.viewportSize().width;
    Path picture = Path.of("target", "screenshots", name + "-" + width + ".png");
    page.screenshot(new Page.ScreenshotOptions().setFullPage(true).setPath(picture));
    assertThat(chromium.incidents()).isEmpty();
    assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(width);
    assertThat((List<?>) page.evaluate(ILLEGIBLE)).isEmpty();
  }

  private static Page open(ReportContent content, Path folder, int width) throws IOException {
    Pages.html(content, folder);
    return chromium.open(folder.resolve("page.html"), width, ColorScheme.LIGHT);
  }

  @ParameterizedTest
  @ValueSource(ints = {DESKTOP, PHONE})
  void drawsTheWorkloadsOfARealRun(int width) {
    Page page = chromium.open(servingOutput.resolve(Publisher.PAGE), width, ColorScheme.LIGHT);
    page.evaluate(
        "document.querySelectorAll('.test').forEach(card => card.open = !card.innerText.includes('matrix'))");
    assertLegible(page, "workloads");
    assertThat(page.locator(".plot[aria-label^='goodput by arrivals'] polyline").count())
        .isPositive();
    assertThat(card(page, "arrives").innerText()).contains("SLO 50%", "SLO 5000 ms");
    assertThat(card(page, "oneRate").locator(".bars").innerText())
        .contains("goodput", "requests on time", "TTFT", "limit 5000 ms", "limit 9000 ms");
    assertThat(dots(page, "TTFT by turn")).isEqualTo(4);
    assertThat(dots(page, "cache hits by turn")).isEqualTo(3);
    assertThat(page.locator(".matrix section > b").allInnerTexts()).containsExactly("1", "2");
    assertThat(page.locator(".tile").allInnerTexts())
        .hasSize(4)
        .allMatch(text -> text.matches("(?s)(on|off)\\s+[\\d.]+ PASS"));
  }

  @ParameterizedTest
  @ValueSource(ints = {DESKTOP, PHONE})
  void drawsACapacitySearchAndManyChanges(int width, @TempDir Path folder) throws IOException {
    List<Comparison.Change> changes = new ArrayList<>();
    for (Metric metric :
        List.of(Metric.DECODE, Metric.TTFT_MS, Metric.ITL_MS, Metric.PEAK_RSS_MIB)) {
      for (int streams : new int[] {1, 4}) {
        double slowdown =
            metric == Metric.TTFT_MS && streams == 4 ? 0.4 : (changes.size() - 4) / 200.0;
        changes.add(
            new Comparison.Change(
                new Cell(metric, 512, streams),
                slowdown > 0.1 ? Outcome.REGRESSION : Outcome.PASS,
                slowdown,
                slowdown - 0.05,
                slowdown + 0.05,
                List.of(slowdown)));
      }
    }
    Comparison comparison =
        new Comparison("base", null, Comparison.SLICED, 0.1, 4, 40, 90, changes, null, List.of());
    Page page =
        open(
            Pages.findings(
                RateChartsTest.search(), new ReceiptBuilder("many").comparison(comparison)),
            folder,
            width);
    unfold(page);
    assertLegible(page, "search-and-changes");
    assertThat(card(page, "capacity").innerText()).contains("capacity 4 requests/s");
    assertThat(page.locator("circle.estimate").count()).isEqualTo(8);
    assertThat(page.locator(".bars .row").first().innerText())
        .contains("TTFT at 512 with 4 streams", "40.0% slower");
  }

  private static Comparison.Change passed(
      Metric metric, int context, String part, double candidate, double reference, double limit) {
    double slowdown = (metric.higherIsBetter() ? -1 : 1) * (candidate / reference - 1);
    Comparison.ByStart starts =
        new Comparison.ByStart(
            List.of(candidate * 0.99, candidate, candidate * 1.01),
            List.of(reference, reference * 1.01, reference * 0.99));
    return new Comparison.Change(
        new Cell(metric, context, 1),
        Outcome.PASS,
        slowdown,
        metric == Metric.STARTUP_MS ? -0.9 : slowdown - 0.03,
        slowdown + 0.03,
        List.of(slowdown),
        candidate,
        reference,
        null,
        null,
        slowdown + 0.02,
        part,
        limit,
        34,
        0.64,
        starts);
  }

  @ParameterizedTest
  @ValueSource(ints = {DESKTOP, PHONE})
  void aCheckupShowsBothSidesAndEachRowsOwnLimit(int width, @TempDir Path folder)
      throws IOException {
    double floor = MetricTraits.of(Metric.IDLE_CPU).floor();
    List<Comparison.Change> changes =
        new ArrayList<>(
            List.of(
                passed(Metric.STARTUP_MS, 32, "start-up", 990, 1000, 0.25),
                passed(Metric.IDLE_CPU, 32, "an idle server", floor, floor, 0.4)));
    for (int step = 0; step < 3; step++) {
      changes.add(
          passed(Metric.DECODE, 2048 << step, "at depth", 39 - 5 * step, 40 - 5 * step, 0.1));
      changes.add(passed(Metric.DECODE, 64 + 256 * step, "long answers", 42 - step, 42, 0.1));
    }
    Page page =
        open(
            Pages.findings(
                new ReceiptBuilder("checkup")
                    .comparison(
                        new Comparison(
                            "release 8646",
                            null,
                            Comparison.ALTERNATING,
                            0.1,
                            3,
                            40,
                            400,
                            changes,
                            null,
                            List.of()))),
            folder,
            width);
    page.locator(".test > summary").click();

    assertLegible(page, "check-up");
    assertThat(
            List.of(
                "decode by depth", "decode by position", "decode at 576 (long answers) by start"))
        .allSatisfy(chart -> assertThat(dots(page, chart)).isEqualTo(6));
    assertThat(
            (List<?>)
                page.evaluate(
                    "[...new Set([...document.querySelectorAll('rect.limit')].map(box => box.getAttribute('width')))]"))
        .hasSize(3);
    assertThat(page.locator(".bars").innerText())
        .contains("at most 0.0", "limit 25%", "limit 40%")
        .doesNotContain("startup at");
    assertThat(page.locator("text.arrow").count()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {DESKTOP, PHONE})
  void aHistoryPutsItsLossFirstAndDatesAMachineThatStopped(int width, @TempDir Path folder)
      throws IOException {
    Page page = open(Pages.troubledHistory(), folder, width);

    assertLegible(page, "troubled-history");
    assertThat(page.locator("nav a").first().innerText())
        .contains("Between 2026-03-10 and 2026-03-14", "slower");
    assertThat(page.locator(".trend .bars").innerText()).contains("last run on 2026-04-17");
  }

  @ParameterizedTest
  @ValueSource(ints = {DESKTOP, PHONE})
  void aFailureStandsAboveItsMatrixAndItsTileShowsTheMiss(int width, @TempDir Path folder)
      throws IOException {
    ReceiptBuilder wrongArch =
        Pages.nightly(0, 9000, 44)
            .invocation(2, "q8")
            .verdict(
                Verdict.of(
                    Outcome.REGRESSION, "build arch", "the CUDA build fell back to the CPU"));
    Page page =
        open(
            Pages.findings(Pages.nightly(0, 9000, 44).invocation(1, "q4"), wrongArch),
            folder,
            width);

    assertLegible(page, "red-tile");
    assertThat(page.locator("h2").allTextContents()).startsWith("Did not pass", "Matrices");
    assertThat(page.locator(".tile.bad").innerText()).contains("fell back to the CPU");
  }

  private static int dots(Page page, String chart) {
    return page.locator(".plot[aria-label^='" + chart + "']").first().locator("circle").count();
  }

  @ParameterizedTest
  @ValueSource(ints = {DESKTOP, PHONE})
  void aStepOnOneOfTwoMachinesIsPlainWithoutHovering(int width, @TempDir Path folder)
      throws IOException {
    Page page = open(Pages.history(Pages.twoMachines()), folder, width);
    assertLegible(page, "history");
    assertThat(page.locator("nav").innerText()).contains("2026-04-10", "gpu-a", "slower", "b9040");
    assertThat(page.locator(".trend polyline").count()).isEqualTo(2);
    Locator dots = page.locator(".trend circle.c1");
    assertThat(dots.nth(40).boundingBox().y - dots.nth(39).boundingBox().y).isGreaterThan(25);
  }

  @Test
  void aPhoneReachesEveryFailureAmongTwoHundredTests(@TempDir Path folder) throws IOException {
    Page page = open(Pages.crowd(), folder, PHONE);
    assertLegible(page, "crowd");
    Locator links = page.locator("nav a");
    assertThat(links.count()).isEqualTo(21);
    assertThat(links.last().boundingBox().y).isLessThan(1000);
    links.last().click();
    assertThat(page.locator(":target").boundingBox().y).isBetween(0.0, 100.0);
    assertThat(page.locator(":target .badge").innerText()).isEqualTo("VOID");
  }

  @ParameterizedTest
  @CsvSource({"1100, LIGHT", "1100, DARK", "360, LIGHT", "360, DARK"})
  void fitsTheScreenWithoutErrorsOrRequests(int width, ColorScheme scheme) {
    Page page = report(width, scheme);
    unfold(page);
    assertLegible(page, "report-" + scheme);
    int red =
        (int) page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))");
    assertThat(red < 128).as("a dark background").isEqualTo(scheme == ColorScheme.DARK);
  }

  @Test
  void theFirstScreenSaysWhatWentWrong() {
    Page page = report(DESKTOP, ColorScheme.LIGHT);

    assertThat(page.locator("h1").innerText()).matches("\\d of 5 tests did not pass");
    assertThat(page.locator("nav").innerText())
        .containsSubsequence(
            "REGRESSION", "Speed.regresses", "tok/s, expected", "VOID", "Speed.isVoid");
    assertThat(page.locator("nav a").last().boundingBox().y).isLessThan(800);
    assertThat(page.locator(".test > summary .badge").last().innerText()).isEqualTo("PASS");
  }

  @ParameterizedTest
  @CsvSource({"regresses, regression", "passes, band", "isVoid, void"})
  void theNeedleStandsInTheZoneOfTheOutcome(String method, String zone) {
    Page page = report(DESKTOP, ColorScheme.LIGHT);
    unfold(page);
    Locator gauge = card(page, method).locator(".gauge").first();
    String edge = "shape => shape.getBBox().x";
    Locator box = gauge.locator("rect", new Locator.LocatorOptions().setHasText(zone));
    double left = ((Number) box.evaluate(edge)).doubleValue();
    double width = ((Number) box.evaluate("shape => shape.getBBox().width")).doubleValue();

    assertThat(((Number) gauge.locator(".needle").evaluate(edge)).doubleValue())
        .isBetween(left - 1, left + width + 1);
    assertThat(gauge.locator("circle.run").count()).isGreaterThanOrEqualTo(3);
  }

  @Test
  void aPassOpensOnItsEvidence() {
    Locator card = card(report(DESKTOP, ColorScheme.LIGHT), "passes");
    assertThat(card.locator(".body").isVisible()).isFalse();

    card.locator("summary").first().click();
    card.locator(".telemetry > summary").click();
    card.locator(".proof > summary").click();

    assertThat(card.innerText())
        .containsIgnoringCase("decode by context")
        .contains("mvn test", "first token", "system_info");
  }

  @Test
  void drawsTheComparisonAndTheSweep() {
    Page page = report(DESKTOP, ColorScheme.LIGHT);
    unfold(page);

    assertThat(card(page, "compares").locator("circle.estimate").first().isVisible()).isTrue();
    assertThat(card(page, "sweeps").locator(".bars").innerText())
        .contains("STAGE 1", "--no-such-flag", "failed", "control");
  }

  @Test
  void hostileTextIsShownAsText(@TempDir Path folder) throws IOException {
    Page real = report(DESKTOP, ColorScheme.LIGHT);
    assertThat(card(real, "passes").locator("summary").first().innerText()).contains(Pages.HOSTILE);

    // A real run cannot put it everywhere, so a made-up receipt does, twice for a trend.
    String text = Pages.HOSTILE + "x".repeat(300);
    Pages.html(
        Pages.findings(Pages.hostile(text), Pages.hostile(text).started(Instant.EPOCH)), folder);
    Page page = chromium.open(folder.resolve("page.html"), PHONE, ColorScheme.LIGHT);
    unfold(page);

    assertThat(page.locator("img, script, body style").count()).isZero();
    assertThat(page.locator(".proof pre").first().innerText()).isEqualTo(text);
    assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(PHONE);
    assertThat(chromium.incidents()).isEmpty();
  }

  @Test
  void theBrowserWouldNoticeARequestAnErrorAndACollision(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("noisy.html"),
            "<img src=absent.png><script>absent()</script><svg><text y=20>one</text><text y=20>two</text></svg>");

    assertThat(chromium.open(file, DESKTOP, ColorScheme.LIGHT).evaluate(ILLEGIBLE))
        .isEqualTo(List.of("one", "two"));

    assertThat(String.join("\n", chromium.incidents())).contains("request: ", "error: ");
  }
}
