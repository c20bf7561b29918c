package dev.tokenband.internal.run.checkup;

import dev.tokenband.Metric;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.measure.load.ParallelRounds;
import dev.tokenband.internal.measure.scenario.Chats;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.measure.scenario.RepeatedPrompt;
import dev.tokenband.internal.measure.scenario.Scenario;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The parts of a check-up, in the order in which each start runs them. No two have the same metric
 * at the same context, so a cell identifies its part.
 */
enum CheckupPart {
  STARTUP("start-up"),
  SHORT("short answers"),
  LONG("long answers"),
  PROMPT("a long prompt"),
  DEPTH("decoding at depth"),
  CHAT("follow-up turns"),
  SWITCHING("switching between chats"),
  PARALLEL("parallel streams"),
  STRUCTURED("structured output"),
  LATE("short answers late in the server's life"),
  MEMORY("memory"),
  IDLE("an idle server");

  private static final int ANSWER = 32;
  private static final int STREAMS = 4;
  // One more than the slots that llama-server has by default, so that chats must share them.
  private static final int USERS = 5;

  final String title;

  CheckupPart(String title) {
    this.title = title;
  }

  /** As {@code skip} spells it. */
  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether a healthy server may be unable to do it. */
  boolean optional() {
    return this == CHAT || this == SWITCHING || this == PARALLEL || this == STRUCTURED;
  }

  Experiment experiment(CheckupSizes sizes, int samples) {
    Scenario scenario =
        switch (this) {
          case STARTUP, IDLE -> new FreshPrompts(32, 8);
          case SHORT -> ClientRequests.sampled(32, ANSWER);
          case LONG -> ClientRequests.sampled(64, sizes.longAnswer());
          case PROMPT ->
              new ClientRequests(
                  new FreshPrompts(sizes.longPrompt(), 2), request -> request, false);
          case DEPTH -> new RepeatedPrompt(new FreshPrompts(sizes.depth(), ANSWER));
          case CHAT -> new Chats(160, 3, 16, 1, 4);
          case SWITCHING -> new Chats(96, 2, 8, USERS, 2);
          case PARALLEL -> ClientRequests.sampled(32, ANSWER);
          case STRUCTURED -> ClientRequests.structured(48, ANSWER);
          case LATE -> ClientRequests.sampled(40, ANSWER).late();
          case MEMORY -> ClientRequests.sampled(32, 8).late();
        };
    boolean timesAnswers = !Set.of(STARTUP, PROMPT, CHAT, SWITCHING, MEMORY, IDLE).contains(this);
    return new Experiment(
        timesAnswers ? Experiment.Purpose.DECODE : Experiment.Purpose.PREFILL,
        scenario,
        this == PARALLEL ? new ParallelRounds(STREAMS, 1) : new OneAtATime(),
        metrics(),
        samples);
  }

  List<Metric> metrics() {
    return switch (this) {
      case STARTUP -> List.of(Metric.STARTUP_MS);
      case SHORT, LONG, DEPTH, LATE -> List.of(Metric.DECODE);
      case PROMPT -> List.of(Metric.TTFT_MS);
      case CHAT -> List.of(Metric.FOLLOW_UP_TTFT_MS, Metric.CACHE_HIT_RATE);
      case SWITCHING -> List.of(Metric.CACHE_HIT_RATE, Metric.TTFT_MS);
      case PARALLEL -> List.of(Metric.AGGREGATE_DECODE, Metric.ITL_MS, Metric.TTFT_MS);
      case STRUCTURED -> List.of(Metric.TPOT_MS, Metric.TTFT_MS);
      case MEMORY -> List.of(Metric.PEAK_RSS_MIB, Metric.RSS_GROWTH_MIB);
      case IDLE -> List.of(Metric.IDLE_CPU);
    };
  }
}
