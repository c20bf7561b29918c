package dev.tokenband.internal.run.compare;

import static java.util.Objects.requireNonNull;

import dev.tokenband.Placement;
import dev.tokenband.internal.host.fence.ServerProcess;
import dev.tokenband.internal.host.telemetry.BusyThreads;
import dev.tokenband.internal.host.telemetry.MainThread;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.Sampler;
import dev.tokenband.internal.measure.metric.SampleClock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Takes one sample on each side while both are up: time-sliced, or one after the other. */
final class PairTaker {
  private final ComparedServer candidate;
  private final ComparedServer reference;
  private final SplittableRandom random;
  private final Map<ComparedServer, MainThread> mainThreads = new HashMap<>();
  private final Map<ComparedServer, BusyThreads> busyThreads = new HashMap<>();
  private boolean candidateFirst;
  private int pairs;

  /** Serves one pair of starts. */
  PairTaker(ComparedServer candidate, ComparedServer reference, SplittableRandom random) {
    this.candidate = candidate;
    this.reference = reference;
    this.random = random;
    for (ComparedServer side : List.of(candidate, reference)) {
      side.server()
          .process()
          .filter(process -> side.frozen() && side.setup().facts().placement() == Placement.CPU)
          .filter(ServerProcess::switchesQuickly)
          .flatMap(process -> MainThread.busiestOf(process.pids()))
          .ifPresent(thread -> mainThreads.put(side, thread));
    }
    mainThreads.forEach((side, thread) -> busyThreads.put(side, new BusyThreads(thread.pid())));
  }

  /** Both must be frozen and on the CPU: a GPU goes on working while its process is frozen. */
  boolean canSlice() {
    return mainThreads.size() == 2;
  }

  private record Timed(Sample sample, WaitingProbe.Waiting waiting) {}

  private record TimedPair(Timed candidate, Timed reference) {
    WaitingProbe.Pair waiting() {
      return new WaitingProbe.Pair(candidate.waiting, reference.waiting);
    }
  }

  SamplePair take(PairedRequests requests, boolean sliced) {
    TimedPair pair = timed(requests, sliced);
    return new SamplePair(pair.candidate.sample, pair.reference.sample);
  }

  boolean slicingHidesWaiting(PairedRequests requests, double change) {
    return WaitingProbe.slicingHides(
        () -> timed(requests, false).waiting(), () -> timed(requests, true).waiting(), change);
  }

  private TimedPair timed(PairedRequests requests, boolean sliced) {
    // Each side goes first in one of every two pairs, so that a steady drift cancels.
    candidateFirst = pairs++ % 2 == 0 ? random.nextBoolean() : !candidateFirst;
    List<ComparedServer> sides =
        candidateFirst ? List.of(candidate, reference) : List.of(reference, candidate);
    List<Timed> timed =
        sliced
            ? sliced(sides, requests)
            : sides.stream().map(side -> alone(side, requests)).toList();
    return new TimedPair(timed.get(sides.indexOf(candidate)), timed.get(sides.indexOf(reference)));
  }

  private Timed alone(ComparedServer side, PairedRequests requests) {
    Sampler sampler = requests.next(side);
    long busy = busyNanos(side);
    long nanos =
        side.awake(
            () -> {
              long began = System.nanoTime();
              sampler.run(SampleClock.REAL);
              return System.nanoTime() - began;
            });
    return finish(side, sampler, nanos, busy);
  }

  private List<Timed> sliced(List<ComparedServer> sides, PairedRequests requests) {
    List<Sampler> samplers = sides.stream().map(requests::next).toList();
    List<Long> busy = sides.stream().map(this::busyNanos).toList();
    List<TimeSlicer.Lane> lanes = new ArrayList<>();
    for (ComparedServer side : sides) {
      lanes.add(
          new TimeSlicer.Lane(
              side.server().process().orElseThrow(),
              requireNonNull(mainThreads.get(side)),
              requireNonNull(busyThreads.get(side)).ids(),
              samplers.get(lanes.size())));
    }
    TimeSlicer.run(lanes, random);
    return IntStream.range(0, sides.size())
        .mapToObj(i -> finish(sides.get(i), samplers.get(i), lanes.get(i).nanos(), busy.get(i)))
        .toList();
  }

  private Timed finish(ComparedServer side, Sampler sampler, long nanos, long busyBefore) {
    long waiting = nanos - (busyNanos(side) - busyBefore);
    return new Timed(side.finish(sampler), new WaitingProbe.Waiting(nanos, waiting));
  }

  private long busyNanos(ComparedServer side) {
    MainThread thread = mainThreads.get(side);
    return thread == null ? 0 : thread.busyNanos();
  }
}
