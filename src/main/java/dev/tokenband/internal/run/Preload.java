package dev.tokenband.internal.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.host.fence.FencedLaunch;
import dev.tokenband.internal.host.telemetry.Machines;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.results.report.ConsoleSummary;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.TokenbandException;
import java.lang.invoke.MethodHandles;
import java.time.Instant;
import java.util.List;
import org.apache.commons.exec.DefaultExecutor;
import org.apache.commons.exec.ExecuteWatchdog;
import org.apache.commons.exec.PumpStreamHandler;

/**
 * Most of what a JVM's first test costs is the loading of classes. Two threads take what they can
 * off its path: one while the server starts, and one while it warms up. Neither reaches into a
 * measurement: a start waits for the first one's results, and the runs for the second.
 */
public final class Preload {
  private static final Thread FOR_START = new Thread(Preload::forStart, "tokenband-preload");
  private static final Thread FOR_RUNS = new Thread(Preload::forRuns, "tokenband-preload");

  private Preload() {}

  public static void start() {
    startOnce(FOR_START);
  }

  /** Runs the warm-up, which is not measured, and returns when the loading has ended too. */
  static void beside(Runnable warmUp) {
    startOnce(FOR_RUNS);
    warmUp.run();
    try {
      FOR_START.join();
      FOR_RUNS.join();
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("the loading of classes", e);
    }
  }

  private static synchronized void startOnce(Thread thread) {
    if (thread.getState() == Thread.State.NEW) {
      thread.setDaemon(true);
      thread.start();
    }
  }

  private static void forStart() {
    Hashes.sha256(Instant.now().toString());
    try {
      Json.parse(Json.pretty(Machines.describe()));
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("Our own JSON does not parse", e);
    }
    FencedLaunch.probeHost();
  }

  private static void forRuns() {
    Telemetry.rehearse();
    Series series = Series.of(new Cell(Metric.DECODE, 1, 1), List.of(1.0));
    var unused = List.of(series.median(), series.cell().equals(series.cell()));
    for (Class<?> type :
        List.of(
            ResultFiles.class,
            BandJudge.class,
            ConsoleSummary.class,
            Publisher.class,
            DefaultExecutor.class,
            PumpStreamHandler.class,
            ExecuteWatchdog.class)) {
      try {
        MethodHandles.lookup().ensureInitialized(type);
      } catch (IllegalAccessException e) {
        throw new LinkageError(type + " is not public", e);
      }
    }
  }
}
