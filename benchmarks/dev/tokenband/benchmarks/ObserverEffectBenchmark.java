package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.pairing.Result;
import dev.tokenband.internal.plan.TestPlan;
import dev.tokenband.internal.receipt.Outcome;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.telemetry.Machines;
import org.junit.jupiter.api.Test;

/**
 * Streaming and telemetry slow decoding by at most 1%, against requests that have neither. {@code
 * -Dbenchmark.minutes=N} is the budget of each pairing, and {@code -Dbenchmark.tokens=N} the length
 * of its requests.
 */
class ObserverEffectBenchmark {
  /** About 50 tok/s, as the models that people gate. */
  private static final String USUAL = "synthetic:dense,width=1024,layers=4";

  /** About 200 tok/s. Watching costs the same for each token, so this is a hard case. */
  private static final String FAST = "synthetic:dense,width=512,layers=4";

  private static final Setting UNPINNED = new Setting(1, "");

  // Only short pairs see through a noisy host. They overstate our cost, which is partly per
  // request.
  private static final int TOKENS = Integer.getInteger("benchmark.tokens", 8);

  @Test
  void usualModel() {
    assertWithinOnePercent(UNPINNED, USUAL, Clients.BARE);
  }

  @Test
  void usualModelOnOneCpu() {
    assertWithinOnePercent(Setting.ONE_THREAD, USUAL, Clients.BARE);
  }

  @Test
  void fastModel() {
    assertWithinOnePercent(UNPINNED, FAST, Clients.BARE);
  }

  @Test
  void fastModelOnOneCpu() {
    assertWithinOnePercent(Setting.ONE_THREAD, FAST, Clients.BARE);
  }

  /**
   * The server's own thread that writes a stream takes the one CPU from decoding. This is the rest.
   */
  @Test
  void fastModelOnOneCpuBeyondAnyStream() {
    assertWithinOnePercent(Setting.ONE_THREAD, FAST, Clients.DRAINED);
  }

  private static void assertWithinOnePercent(Setting setting, String model, Clients reference) {
    int budgetSeconds =
        (int) (60 * Double.parseDouble(System.getProperty("benchmark.minutes", "10")));
    TestPlan plan = setting.plan(model, model, TOKENS, 0.01, budgetSeconds);

    Result result = Setting.wholeRuns(plan, Clients.TOKENBAND, reference);

    System.out.println(
        Machines.describe().kind()
            + "; "
            + setting
            + ", "
            + TOKENS
            + " tokens at "
            + Numbers.fixed(result.cells().get(0).reference(), 0)
            + " tok/s, "
            + Numbers.duration(result.comparison().seconds()));
    System.out.println(
        result.verdicts().get(0).firstLine().replace(model, reference + " requests"));
    assertThat(result.comparison().changes())
        .singleElement()
        .satisfies(
            change -> {
              assertThat(change.outcome()).isNotEqualTo(Outcome.VOID);
              assertThat(change.slowdown()).isLessThanOrEqualTo(0.01);
            });
  }
}
