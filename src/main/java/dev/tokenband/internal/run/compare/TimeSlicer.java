package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.host.fence.CrowdedThreads;
import dev.tokenband.internal.host.fence.OwnThreads;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.host.telemetry.MainThread;
import dev.tokenband.internal.measure.Sampler;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs a sample on each of two frozen servers at once. Only one is thawed at a time, and they
 * switch every few milliseconds, so that both meet the same noise.
 */
final class TimeSlicer {
  private static final long SLICE_NANOS = 3_000_000;
  // Slices vary in length, so that no rhythm of the machine or of a server favours one side.
  private static final double SLICE_VARIATION = 0.3;
  private static final long WAIT_POLL_NANOS = 300_000;
  private static final long LONGEST_SLICE_NANOS = 200_000_000;

  private TimeSlicer() {}

  /** One side's part. */
  static final class Lane {
    private final ServerProcess process;
    private final MainThread mainThread;
    private final CrowdedThreads crowded;
    private final SlicedClock clock = new SlicedClock();
    private final FutureTask<Sampler> work;
    private final Thread thread;

    Lane(ServerProcess process, MainThread mainThread, List<Long> busyThreads, Sampler sampler) {
      this.process = process;
      this.mainThread = mainThread;
      crowded = CrowdedThreads.of(busyThreads);
      work = new FutureTask<>(() -> sampler.run(clock));
      thread = new Thread(work, "tokenband-sample");
      thread.setDaemon(true);
    }

    /** How long the server was thawed. */
    long nanos() {
      return clock.now();
    }
  }

  /** Returns when both samples have ended, with both servers frozen again. */
  @SuppressWarnings("try") // The threads are kept away, not used.
  static void run(List<Lane> lanes, SplittableRandom random) {
    try (OwnThreads away =
        OwnThreads.awayFrom(lanes.stream().map(lane -> lane.mainThread.pid()).toList())) {
      lanes.forEach(lane -> lane.thread.start());
      while (!lanes.stream().allMatch(lane -> lane.work.isDone())) {
        for (Lane lane : lanes) {
          if (!lane.work.isDone()) {
            slice(
                lane,
                (long) (SLICE_NANOS * (1 + random.nextDouble(-SLICE_VARIATION, SLICE_VARIATION))));
          }
        }
      }
      for (Lane lane : lanes) {
        lane.work.get();
      }
    } catch (InterruptedException e) {
      throw TokenbandException.interrupted("the two servers", e);
    } catch (ExecutionException e) {
      throw new IllegalStateException("A sample broke. Please report this as a bug.", e.getCause());
    } finally {
      lanes.forEach(lane -> lane.work.cancel(true));
    }
  }

  private static void slice(Lane lane, long nanos) throws InterruptedException {
    long began = System.nanoTime();
    lane.clock.start(
        () -> {
          lane.crowded.spreadDuring(lane.process::thaw);
          return lane.process.switchedAt();
        });
    LockSupport.parkNanos(began + nanos - System.nanoTime());
    // A sleep or a disk read goes on while a process is frozen, and its clock would miss that.
    while (lane.mainThread.isWaiting()
        && !lane.work.isDone()
        && System.nanoTime() - began < LONGEST_SLICE_NANOS) {
      LockSupport.parkNanos(WAIT_POLL_NANOS);
    }
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (!lane.process.freeze() && !lane.process.onExit().isDone()) {
      throw new TokenbandException(
          "A server could no longer be frozen, in the middle of a comparison. See its log.");
    }
    lane.clock.stop(lane.process.switchedAt());
  }
}
