package dev.tokenband.internal.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConsoleTest {
  private final List<String> lines = new ArrayList<>();
  private final StringWriter screen = new StringWriter();
  private long second;

  private Console console(boolean verbose, boolean terminal) {
    return new Console(
        lines::add,
        verbose,
        terminal ? new PrintWriter(screen) : null,
        () -> second * 1_000_000_000L);
  }

  @Test
  void aLogGetsALineAMinuteAtMostAndFewerLater() {
    Console console = console(false, false);
    for (second = 0; second < 1800; second += 5) {
      console.status("at " + second);
      console.detail("a figure");
    }

    assertThat(lines).containsExactly("at 0", "at 60", "at 180", "at 420", "at 900", "at 1380");
  }

  @Test
  void aTerminalGetsOneLineThatKeepsTheTimeExpectedAndIsErased() {
    try (Console console = console(false, true)) {
      console.forecast("Comparing", 50);
      second = 20;
      console.status("Loading\n" + "x".repeat(200));
    }

    assertThat(lines).isEmpty();
    assertThat(screen.toString())
        .doesNotContain("\n")
        .contains("\rComparing, about 50 s to go", "x; about 30 s to go in all\r")
        .endsWith(" \r");
    assertThat(screen.toString().split("\r", -1)).allMatch(line -> line.length() < 80);
  }

  @Test
  void verboseKeepsEverything() {
    Console console = console(true, true);
    console.status("one");
    console.status("two");
    console.detail("three");

    assertThat(lines).containsExactly("one", "two", "three");
    assertThat(screen.toString()).isEmpty();
  }
}
