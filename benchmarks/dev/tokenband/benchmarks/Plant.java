package dev.tokenband.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.Tokenband;
import dev.tokenband.internal.host.fence.MachineLock;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.Sampler;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.testing.Zoo;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;

/**
 * A slowdown from the zoo, and the workload that shows it.
 *
 * @param aim how far the rate should fall, as a fraction
 */
record Plant(String name, Zoo kind, double aim, int streams) {
  static final int TOKENS = 32;
  private static final double MEASURING_SECONDS = 10;

  Metric metric() {
    return streams == 1 ? Metric.DECODE : Metric.AGGREGATE_DECODE;
  }

  /** Without expectations. */
  Tokenband test(String model, String... env) {
    Tokenband test = Setting.ONE_THREAD.test(model, TOKENS, env);
    return streams == 1 ? test : test.concurrency(load -> load.value(streams));
  }

  /** The size that reaches the aim, given that a size of {@link #aim} made the rate fall so far. */
  double sizeAfterPilot(double fall) {
    return aim * (aim / (1 - aim)) / (fall / (1 - fall));
  }

  /**
   * The true fall of the rate, with no comparison and no freezing: the time that the plant says it
   * took, over the time that a client waited. Both are of the same moments, so noise cancels.
   */
  @SuppressWarnings("try") // The lock is held, not used.
  Trial measureAlone(String series, String model, double size) {
    Path account = Setting.FOLDER.resolve("zoo-account");
    TestDefinition test = Setting.define(test(model, kind.env(size, account)));
    Disk.createFolder(test.plan().identity().folder());
    Experiment work = test.traffic().asFixedWork().experimentsFor(List.of(metric())).get(0);
    int timedTokens = streams == 1 ? TOKENS - 1 : TOKENS * work.load().scriptsAhead();
    IntSupplier serials = new AtomicInteger()::incrementAndGet;
    try (MachineLock lock = MachineLock.acquire("ComparisonBenchmark", Setting::say);
        ServerPool pool = test.openPool(Progress.SILENT);
        ServerHandle server = pool.start(pool.prepare(test.plan().server()), "server.log")) {
      double plantedS = 0;
      double waitedS = 0;
      for (int number = 0; waitedS < MEASURING_SECONDS; number++) {
        Sampler sampler =
            new Sampler(server.publicClient(), work, number, serials, Progress.SILENT)
                .acceptingLateDelivery();
        long before = Zoo.Account.read(account).plantedNanos();
        sampler.run(SampleClock.REAL);
        long planted = Zoo.Account.read(account).plantedNanos() - before;
        Sample sample = sampler.finish();
        if (number > 0 && !sample.hasClockDoubt()) {
          assertThat(sample.doubt()).isNull();
          plantedS += planted / 1e9;
          waitedS += timedTokens / sample.median(metric()).orElseThrow();
        }
      }
      return new Trial(Trial.SCHEMA_VERSION, series, null, plantedS / waitedS, waitedS, 1);
    }
  }
}
