package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.plan.TestPlan;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.run.compare.ComparisonResult;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Programs;
import dev.tokenband.testing.OtherJvm;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Streaming and telemetry slow decoding by at most 1%, against requests that have neither. Each
 * pairing has a new JVM with the manual's option, and {@code -Dbenchmark.minutes=N} as its budget.
 */
class ObserverEffectBenchmark {
  /** 55-80 tok/s, about as fast as the models that people gate. */
  private static final String USUAL = "synthetic:dense,width=1024,layers=4";

  /** About 200 tok/s. */
  private static final String FAST = "synthetic:dense,width=512,layers=4";

  // Only short pairs see through a noisy host. They overstate the cost, which is partly per
  // request.
  private static final int TOKENS = 8;
  private static final int BUDGET_SECONDS =
      (int) (60 * Double.parseDouble(System.getProperty("benchmark.minutes", "30")));

  @Test
  void againstBareRequests() throws IOException {
    Comparison.Change change = againstBare(Clients.TOKENBAND, USUAL, "");

    assertThat(change.outcome()).isNotEqualTo(Outcome.VOID);
    assertThat(change.slowdown()).isLessThanOrEqualTo(0.01);
  }

  /**
   * The limit that the manual states: the server's thread that writes a stream takes a fast model's
   * only CPU for more than 1% of the time, whoever reads it.
   */
  @Test
  void noClientMeetsItWithAFastModelOnOneCpu() throws IOException {
    againstBare(Clients.TOKENBAND, FAST, Setting.ONE_THREAD.cpus());
    Comparison.Change drained = againstBare(Clients.DRAINED, FAST, Setting.ONE_THREAD.cpus());

    assertThat(drained.outcome()).isEqualTo(Outcome.REGRESSION);
    assertThat(drained.slowdown()).isGreaterThan(0.01);
  }

  private static Comparison.Change againstBare(Clients client, String model, String cpus)
      throws IOException {
    List<String> command = OtherJvm.command(ObserverEffectBenchmark.class, OtherJvm.QUICK_START);
    command.addAll(List.of(client.name(), model, cpus, String.valueOf(BUDGET_SECONDS)));
    Programs.Result run = Programs.run(command, Duration.ofSeconds(BUDGET_SECONDS + 600));
    assertThat(run.succeeded()).as(run.output()).isTrue();
    List<String> lines = run.output().lines().toList();
    lines.subList(0, lines.size() - 1).forEach(System.out::println);
    return Json.MAPPER.readValue(lines.get(lines.size() - 1), Comparison.Change.class);
  }

  /** One pairing. Its last line is the result. */
  public static void main(String[] args) {
    Clients client = Clients.valueOf(args[0]);
    String model = args[1];
    Setting setting = new Setting(1, args[2]);
    TestPlan plan = setting.plan(model, model, TOKENS, 0.01, Integer.parseInt(args[3]));

    ComparisonResult result = Setting.wholeRunsOnOneServer(plan, client, Clients.BARE);

    System.out.println(Machines.describe().kind());
    System.out.println(
        client
            + ", "
            + setting
            + ", "
            + Numbers.fixed(result.cells().get(0).reference(), 0)
            + " tok/s, "
            + Numbers.duration(result.comparison().seconds()));
    System.out.println(result.verdicts().get(0).firstLine().replace(model, "bare requests"));
    System.out.println(Json.line(result.comparison().changes().get(0)));
  }
}
