package dev.tokenband.benchmarks;

import static java.util.stream.Collectors.joining;

import dev.tokenband.Tokenband;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.frontend.builder.DefinitionReader;
import dev.tokenband.internal.frontend.builder.Placeholders;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Samples;
import dev.tokenband.testing.Paced;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;

/** How one test on the paced server ended. */
record PacedRun(TestReceipt receipt, int loads, double seconds) {
  /** Such loads are still dear. */
  static final double QUICK_LOAD_SECONDS = 2.8;

  static List<PacedRun> repeat(
      String name,
      int count,
      Path folder,
      double loadSeconds,
      double stepMs,
      BiFunction<Paced, Integer, Tokenband> test) {
    List<PacedRun> runs = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      Path own = Disk.createFolder(folder.resolve("run-" + number));
      Paced paced = new Paced(own.resolve("card"), loadSeconds, stepMs);
      TestDefinition defined =
          new DefinitionReader(
                  test.apply(paced, number).declaration(),
                  Settings.from(Map.of(Settings.OUTPUT, own.toString())),
                  Placeholders.none())
              .read(secrets -> new TestIdentity("paced", "", own.resolve("test"), ""), false);
      long began = System.nanoTime();
      TestReceipt receipt = Runner.run(defined, Progress.SILENT).receipt();
      PacedRun run = new PacedRun(receipt, paced.loads(), Numbers.secondsSince(began));
      System.out.printf(
          "%s: %s after %d loads and %.0f s. %s%n",
          name, receipt.outcome(), run.loads, run.seconds, run.firstLine());
      runs.add(run);
    }
    return runs;
  }

  String firstLine() {
    return receipt.error() != null
        ? receipt.error()
        : receipt.verdicts().stream().map(Verdict::firstLine).collect(joining(" "));
  }

  static double median(List<PacedRun> runs, ToDoubleFunction<PacedRun> figure) {
    return Samples.median(runs.stream().map(figure::applyAsDouble).toList());
  }
}
