package dev.tokenband.internal.results.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.tokenband.Context;
import dev.tokenband.ExpectBand;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.LlamaServer;
import dev.tokenband.Stage;
import dev.tokenband.Sweep;
import dev.tokenband.Workload;
import dev.tokenband.testing.Gate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The page of a real run, in a real browser. Its screenshots stay in target/screenshots. */
@Tag("compat")
class BrowserTest {
  private static final String TINY = "synthetic:dense,layers=1";
  private static final int DESKTOP = 1100;
  private static final int PHONE = 360;

  @TempDir static Path output;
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
    @Sweep(@Stage({"--no-such-flag", "-ub 128"}))
    void sweeps() {}
  }

  @BeforeAll
  static void runTheTests() {
    new Gate(Speed.class, output).set("hostile", Pages.HOSTILE).runAll();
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
    return page.locator(".test", new Page.LocatorOptions().setHasText("Speed." + method));
  }

  private static void unfold(Page page) {
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)");
  }

  @ParameterizedTest
  @CsvSource({"1100, LIGHT", "1100, DARK", "360, LIGHT", "360, DARK"})
  void fitsTheScreenWithoutErrorsOrRequests(int width, ColorScheme scheme) {
    Page page = report(width, scheme);
    unfold(page);
    Path picture = Path.of("target", "screenshots", "report-" + width + "-" + scheme + ".png");
    page.screenshot(new Page.ScreenshotOptions().setFullPage(true).setPath(picture));

    assertThat(chromium.incidents()).isEmpty();
    assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(width);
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

    assertThat(card(page, "compares").locator("circle.estimate").isVisible()).isTrue();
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
  void theBrowserWouldNoticeARequestAndAnError(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("noisy.html"), "<img src=absent.png><script>absent()</script>");

    chromium.open(file, DESKTOP, ColorScheme.LIGHT).evaluate("0");

    assertThat(String.join("\n", chromium.incidents())).contains("request: ", "error: ");
  }
}
