package dev.tokenband.internal.results.report;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.ColorScheme;
import dev.tokenband.testing.CompatServers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The Chromium on PATH, which notes all that a page does besides showing itself. */
final class Chromium implements AutoCloseable {
  private static final List<String> NO_BACKGROUND_TRAFFIC =
      List.of(
          "--disable-gpu",
          "--disable-quic",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync");

  private final Playwright playwright;
  private final Browser browser;
  private final List<String> incidents = new ArrayList<>();

  Chromium() {
    BrowserType.LaunchOptions options =
        new BrowserType.LaunchOptions()
            .setExecutablePath(CompatServers.chromium())
            .setArgs(NO_BACKGROUND_TRAFFIC);
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser = playwright.chromium().launch(options);
  }

  /** Opens a file offline, and forgets the incidents of earlier pages. */
  com.microsoft.playwright.Page open(Path file, int width, ColorScheme scheme) {
    incidents.clear();
    String url = file.toUri().toString();
    com.microsoft.playwright.Page page =
        browser.newPage(
            new Browser.NewPageOptions()
                .setViewportSize(width, 900)
                .setColorScheme(scheme)
                .setOffline(true));
    page.onConsoleMessage(message -> incidents.add("console: " + message.text()));
    page.onPageError(error -> incidents.add("error: " + error));
    page.onDialog(
        dialog -> {
          incidents.add("dialog: " + dialog.message());
          dialog.dismiss();
        });
    page.onRequest(
        request -> {
          if (!request.url().equals(url)) {
            incidents.add("request: " + request.url());
          }
        });
    page.navigate(url);
    return page;
  }

  List<String> incidents() {
    return List.copyOf(incidents);
  }

  @Override
  public void close() {
    playwright.close();
  }
}
