package dev.tokenband.internal.measure.load;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.stats.ShareRule;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Sample;
import dev.tokenband.internal.measure.Sampler;
import dev.tokenband.internal.measure.SloSamples;
import dev.tokenband.internal.measure.metric.ChunkTimes;
import dev.tokenband.internal.measure.metric.LostRequest;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Recount;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.support.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * A server that serves one request at a time in the order of arrival, on a simulated clock. Only
 * the threads and the socket are replaced: the schedule, the loop, the sampler and the recorders
 * are real.
 */
final class SimulatedQueue implements Senders, SampleClock, InferenceClient {
  private static final ChunkTimes NO_CHUNKS = new ChunkTimes();
  private static final Prompt PROMPT = Prompt.ofText("word", 1);
  private static final ServerReport REPORT =
      new ServerReport(null, 1, 1, null, 2, null, null, null, null, false, null);

  double failingShare;
  boolean servesWhatWasGivenUp;
  long senderLateNanos;

  private final double meanServiceNanos;
  private final SplittableRandom random;
  private final PriorityQueue<Ending> endings =
      new PriorityQueue<>(Comparator.comparingLong(Ending::at));
  private long now;
  private long freeAt;
  private long timeOutNanos;

  private record Ending(long at, long due, Consumer<Listener> report) {}

  /** Service times are exponential. */
  SimulatedQueue(double servedPerSecond, long seed) {
    meanServiceNanos = 1e9 / servedPerSecond;
    random = new SplittableRandom(seed);
  }

  Sample sample(double rate, int windowSeconds, Slo slo, Metric... metrics) {
    SeededSchedule schedule =
        new SeededSchedule(rate, Duration.ofSeconds(windowSeconds), 1, random.nextInt());
    LoadPattern load =
        new LoadPattern() {
          @Override
          public int streams() {
            return 1;
          }

          @Override
          public Double rate() {
            return rate;
          }

          @Override
          public int scriptsAhead() {
            return 0;
          }

          @Override
          public String noun() {
            return "window";
          }

          @Override
          public LoadReport run(LoadTarget target) {
            return new OpenLoop(target, schedule)
                .run(
                    (ignored, timeOut, lastTurn) -> {
                      timeOutNanos = timeOut.toNanos();
                      return SimulatedQueue.this;
                    });
          }
        };
    Experiment experiment =
        new Experiment(
            Experiment.Purpose.DECODE, new FreshPrompts(1, 2), load, List.of(metrics), 1, slo);
    return new Sampler(this, experiment, 0, () -> 0, Progress.SILENT).run(this).finish();
  }

  /** Takes further windows while the verdict is open, as a test does. */
  ShareRule.Standing judge(double rate, int windowSeconds, Slo slo) {
    List<Sample> samples = new ArrayList<>();
    int wanted = 1;
    for (int look = 0; look < ShareRule.MOST_LOOKS && wanted > 0; look++) {
      for (int i = 0; i < wanted; i++) {
        samples.add(sample(rate, windowSeconds, slo, Metric.GOODPUT));
      }
      wanted = SloSamples.stillWanted(slo, samples);
    }
    return ShareRule.decide(SloSamples.attainment(slo, samples), slo.share());
  }

  @Override
  public void send(Script script, long due) {
    long sent = Math.max(now, due) + senderLateNanos;
    long served = Math.max(sent, freeAt) + (long) (meanServiceNanos * random.nextExponential());
    boolean timedOut = served - due > timeOutNanos;
    if (timedOut && servesWhatWasGivenUp) {
      freeAt = served;
    }
    if (timedOut || random.nextDouble() < failingShare) {
      LostRequest lost = new LostRequest(due, timeOutNanos / 1e6, timedOut, false, "simulated");
      endings.add(new Ending(timedOut ? due + timeOutNanos : sent, due, to -> to.lost(lost)));
      return;
    }
    freeAt = served;
    Response response = new Response(sent, served, served, 1, 2, 2, "", List.of(), REPORT);
    RequestRecord record =
        new RequestRecord(script.next(null).orElseThrow(), response, NO_CHUNKS, served, true);
    endings.add(new Ending(served, due, to -> to.ended(record.dueAt(due))));
  }

  @Override
  public int unfinished() {
    return endings.size();
  }

  @Override
  public boolean awaitsAnyDueBy(long nanos) {
    return endings.stream().anyMatch(ending -> ending.due <= nanos);
  }

  @Override
  public void poll(long waitNanos, Listener listener) {
    // Long steps save time, and are still shorter than the loop looks ahead.
    now += 10 * waitNanos;
    while (!endings.isEmpty() && endings.peek().at <= now) {
      endings.remove().report.accept(listener);
    }
  }

  @Override
  public void close() {}

  @Override
  public long at(long nanoTime) {
    return nanoTime;
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public Prompt prompt(int tokens, int serial) {
    return PROMPT;
  }

  @Override
  public Response generate(Request request, StreamObserver observer) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Verification verify(Request request, Response response) {
    return checkUnderLoad(request, response);
  }

  @Override
  public Optional<Recount> recount(Response response) {
    return Optional.empty();
  }

  @Override
  public List<String> checks() {
    return List.of();
  }
}
