package dev.tokenband.internal.run.checkup;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.measure.Experiment;
import dev.tokenband.internal.measure.Focus;
import dev.tokenband.internal.measure.load.AfterLeavers;
import dev.tokenband.internal.measure.load.Burst;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.measure.load.ParallelRounds;
import dev.tokenband.internal.measure.scenario.Chats;
import dev.tokenband.internal.measure.scenario.FreshPrompts;
import dev.tokenband.internal.measure.scenario.RepeatedPrompt;
import dev.tokenband.internal.measure.scenario.Scenario;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The parts of a check-up, in the order in which each start runs them. Receipts and baselines store
 * their titles.
 */
enum CheckupPart {
  STARTUP("start-up"),
  SHORT("short answers"),
  LONG(Cell.STRETCHES),
  PROMPT("a long prompt"),
  DEPTH("at depth"),
  ROUTE("the chat route"),
  CHAT("follow-up turns"),
  SWITCHING("switching between chats"),
  TOOLS("a long chat with tools"),
  PARALLEL("parallel streams"),
  MIXED("a long prompt among answers"),
  ABANDONED("behind clients that left"),
  STRUCTURED("structured output"),
  OPTIONS("probabilities and penalties"),
  ADAPTER("an adapter"),
  IMAGE("an image"),
  EMBEDDING("an embedding"),
  DRAFTS("drafting"),
  LATE("short answers late in the server's life"),
  MEMORY("memory"),
  IDLE("an idle server");

  private static final int QUESTION = 32;
  private static final int ANSWER = 32;

  private static final int LONG_ANSWERS_PROMPT = 64;

  final String title;

  CheckupPart(String title) {
    this.title = title;
  }

  static CheckupPart of(Cell cell) {
    return Stream.of(values())
        .filter(part -> part.title.equals(cell.part()))
        .findFirst()
        .orElseThrow();
  }

  /** As {@code skip} and {@code only} spell it. */
  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether a healthy server may be unable to do it. */
  boolean optional() {
    return rare()
        || EnumSet.of(ROUTE, CHAT, SWITCHING, TOOLS, PARALLEL, STRUCTURED, OPTIONS).contains(this);
  }

  /** Whether only a server that is set up for it can do it. */
  boolean rare() {
    return EnumSet.of(ADAPTER, IMAGE, EMBEDDING, DRAFTS).contains(this);
  }

  /** Whether its answers come by the chat route, with something more than a plain question. */
  boolean addsToAChat() {
    return this == TOOLS || this == OPTIONS || this == ADAPTER;
  }

  /** Whether it measures what the parts before it have done to the server. */
  boolean needsEarlierParts() {
    return this == LATE || this == MEMORY;
  }

  /**
   * What a comparison takes of each start before it knows the noise. One is enough where a sample
   * holds many requests or tokens.
   */
  int samplesToCompare(int repeats) {
    return switch (this) {
      case MEMORY -> repeats;
      case SHORT,
          PROMPT,
          ROUTE,
          CHAT,
          PARALLEL,
          ABANDONED,
          STRUCTURED,
          OPTIONS,
          ADAPTER,
          IMAGE,
          EMBEDDING,
          LATE ->
          Math.min(2, repeats);
      case STARTUP, LONG, DEPTH, SWITCHING, TOOLS, MIXED, DRAFTS, IDLE -> 1;
    };
  }

  /** Baselines hold figures of this work, so a change to it needs a new part. */
  List<Experiment> experiments(CheckupSizes sizes) {
    List<Experiment> work =
        switch (this) {
          case STARTUP -> List.of(waiting(new FreshPrompts(QUESTION, 2), Metric.STARTUP_MS));
          case SHORT ->
              List.of(
                  answering(
                      ClientRequests.sampled(QUESTION, ANSWER), Metric.DECODE, Metric.TTFT_MS));
          case LONG -> List.of(longAnswer(sizes));
          case PROMPT ->
              List.of(waiting(ClientRequests.greedy(sizes.longPrompt(), 2), Metric.TTFT_MS));
          case DEPTH -> List.of(descent(sizes));
          case ROUTE ->
              List.of(
                  answering(
                      ChatQuestion.plain(QUESTION, sizes.briefAnswer()),
                      Metric.DECODE,
                      Metric.TTFT_MS));
          case CHAT ->
              List.of(
                  waiting(
                      new Chats(160, 3, 16, 1, 4),
                      Metric.FOLLOW_UP_TTFT_MS,
                      Metric.CACHE_HIT_RATE));
          // One user more than there are slots, so that chats must share them.
          case SWITCHING ->
              List.of(
                  waiting(
                      new Chats(96, 2, 8, sizes.streams() + 1, 2),
                      Metric.CACHE_HIT_RATE,
                      Metric.TTFT_MS));
          case TOOLS ->
              List.of(
                  answering(
                      new ToolChat(sizes.longMessage(), sizes.briefAnswer()),
                      Metric.TTFT_MS,
                      Metric.FOLLOW_UP_TTFT_MS,
                      Metric.TPOT_MS));
          // Small and large batches take different kernels.
          case PARALLEL ->
              IntStream.of(CheckupSizes.FEW_STREAMS, sizes.streams())
                  .distinct()
                  .mapToObj(streams -> parallel(streams, sizes))
                  .toList();
          case MIXED -> List.of(interrupted(sizes.longMessage()));
          case ABANDONED ->
              List.of(
                  answering(ClientRequests.sampled(QUESTION, sizes.briefAnswer()))
                      .under(new AfterLeavers(sizes.streams()), List.of(Metric.LATENCY_MS)));
          case STRUCTURED ->
              List.of(
                  answering(ClientRequests.structured(48, ANSWER), Metric.TPOT_MS, Metric.TTFT_MS));
          case OPTIONS ->
              List.of(
                  answering(
                      ChatQuestion.withProbabilitiesAndPenalties(QUESTION, sizes.briefAnswer()),
                      Metric.TPOT_MS));
          case ADAPTER ->
              List.of(
                  answering(
                      ChatQuestion.toAnAdapter(QUESTION, sizes.briefAnswer()),
                      Metric.TPOT_MS,
                      Metric.TTFT_MS));
          case IMAGE -> List.of(waiting(new ImageQuestion(QUESTION), Metric.TTFT_MS));
          case EMBEDDING ->
              List.of(waiting(new EmbeddedPassage(CheckupSizes.LEAST_DEPTH), Metric.LATENCY_MS));
          case DRAFTS -> List.of(answering(new FixedPrompts(128, ANSWER), Metric.DRAFT_ACCEPTANCE));
          case LATE -> List.of(answering(ClientRequests.sampled(40, ANSWER).late(), Metric.DECODE));
          case MEMORY ->
              List.of(
                  waiting(
                      ClientRequests.sampled(QUESTION, 8).late(),
                      Metric.PEAK_RSS_MIB,
                      Metric.RSS_GROWTH_MIB,
                      Metric.PEAK_VRAM_MIB));
          case IDLE -> List.of(waiting(new FreshPrompts(QUESTION, 2), Metric.IDLE_CPU));
        };
    return work.stream().map(experiment -> experiment.named(title)).toList();
  }

  private static Experiment answering(Scenario scenario, Metric... metrics) {
    return new Experiment(
        Experiment.Purpose.DECODE, scenario, new OneAtATime(), List.of(metrics), 1);
  }

  private static Experiment waiting(Scenario scenario, Metric... metrics) {
    return new Experiment(
        Experiment.Purpose.PREFILL, scenario, new OneAtATime(), List.of(metrics), 1);
  }

  /** One answer gives the speed by position. */
  private static Experiment longAnswer(CheckupSizes sizes) {
    List<Integer> ends = sizes.stretchEnds();
    Experiment whole =
        answering(ClientRequests.sampled(LONG_ANSWERS_PROMPT, sizes.longAnswer()), Metric.DECODE);
    return ends.size() == 1
        ? whole
        : whole.focusedOn(
            IntStream.range(0, ends.size())
                .mapToObj(
                    i ->
                        Focus.onStretch(
                            LONG_ANSWERS_PROMPT, i == 0 ? 0 : ends.get(i - 1), ends.get(i)))
                .toList());
  }

  /** The length of the long answers behind those figures. */
  static int longAnswerOf(Stream<Cell> cells) {
    int lastBegins =
        cells
            .filter(cell -> LONG.title.equals(cell.part()))
            .mapToInt(cell -> cell.context() - LONG_ANSWERS_PROMPT)
            .max()
            .orElse(0);
    return Math.max(CheckupSizes.SHORTEST_LONG_ANSWER, 2 * lastBegins);
  }

  /** One long prompt gives the speed of reading and of decoding at several depths. */
  private static Experiment descent(CheckupSizes sizes) {
    if (!sizes.latestWork()) {
      return answering(new RepeatedPrompt(new FreshPrompts(sizes.depth(), ANSWER)), Metric.DECODE);
    }
    return answering(new StagedPrompt(sizes.stages(), ANSWER), Metric.DECODE, Metric.TTFT_MS)
        .focusedOn(
            Stream.of(Metric.DECODE, Metric.TTFT_MS)
                .flatMap(
                    metric -> sizes.stages().stream().map(depth -> Focus.onPrompts(metric, depth)))
                .toList());
  }

  /**
   * The mean wait in a large burst depends on which requests happen to share a batch. The time
   * until the last has begun does not. Prompts weigh on the throughput of such short answers, so
   * TPOT shows what longer ones would lose.
   */
  private static Experiment parallel(int streams, CheckupSizes sizes) {
    Metric wait = streams > CheckupSizes.FEW_STREAMS ? Metric.PREFILL : Metric.TTFT_MS;
    Experiment answers = answering(ClientRequests.sampled(QUESTION, ANSWER));
    return sizes.latestWork()
        ? answers.under(
            new Burst(streams),
            List.of(Metric.AGGREGATE_DECODE, Metric.TPOT_MS, Metric.ITL_MS, wait))
        : answers.under(
            new ParallelRounds(streams, 1), List.of(Metric.AGGREGATE_DECODE, Metric.ITL_MS, wait));
  }

  private static Experiment interrupted(int longPrompt) {
    return answering(new Interruption(longPrompt))
        .under(
            new ParallelRounds(CheckupSizes.FEW_STREAMS, 1), List.of(Metric.ITL_MS, Metric.TTFT_MS))
        .focusedOn(
            List.of(
                Focus.onLongestPause(longPrompt, Interruption.ANSWER),
                Focus.onPrompts(Metric.TTFT_MS, longPrompt)));
  }
}
