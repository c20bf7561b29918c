package dev.tokenband.internal.run.checkup;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.result.Cell;
import java.util.Collection;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How large a check-up is. No size follows a measured speed, so a slow server gets no easier test.
 *
 * @param depth the longest prompt, in tokens
 * @param latestWork false under a baseline of 0.2.0, whose prompt has no stages and whose streams
 *     all begin at once
 * @param wholeAnswers whether answers may end early, so that only their whole pace is known
 */
record CheckupSizes(
    int depth, int longAnswer, int streams, boolean latestWork, boolean wholeAnswers) {
  /** The least context a request in which every part that is not optional fits. */
  static final int LEAST_CONTEXT = 512;

  static final int LEAST_DEPTH = 256;
  static final int USUAL_DEPTH = 8192;
  static final int SHORTEST_LONG_ANSWER = 256;
  static final int FEW_STREAMS = 4;

  /** What a request needs beside its longest prompt or answer. */
  static final int ROOM_FOR_THE_REST = 128;

  private static final int MOST_STREAMS = 32;
  private static final int LONG_PROMPT = 512;
  private static final int LONGEST_MESSAGE = 2048;
  private static final int LONGEST_ANSWER = 1024;
  private static final int STAGES = 3;

  /**
   * The depth whose prompts and answers cost about as much as the loads do anyway. A CPU reads
   * slowly, so there only a model that also loads slowly is taken deep.
   */
  static int depthWorthTheLoad(boolean onCpu, double loadSeconds) {
    if (onCpu) {
      return loadSeconds < 10 ? 1024 : USUAL_DEPTH;
    }
    return loadSeconds < 60 ? USUAL_DEPTH : 32768;
  }

  /** {@code askedDepth} is 0 where the test has no {@code @Context}. */
  static CheckupSizes of(
      int askedDepth, int worthwhileDepth, int contextLimit, int slots, boolean wholeAnswers) {
    int room = contextLimit - ROOM_FOR_THE_REST;
    int answer = Math.max(SHORTEST_LONG_ANSWER, Math.max(askedDepth, worthwhileDepth) / 16);
    return new CheckupSizes(
        Math.min(room, askedDepth > 0 ? askedDepth : worthwhileDepth),
        Integer.highestOneBit(Math.min(answer, Math.min(LONGEST_ANSWER, room))),
        Math.max(FEW_STREAMS, Math.min(MOST_STREAMS, slots)),
        true,
        wholeAnswers);
  }

  /** The sizes that gave those figures, where they show. Cells of 0.2.0 have no part. */
  CheckupSizes asRecorded(Collection<Cell> cells) {
    boolean named = cells.stream().anyMatch(cell -> cell.part() != null);
    IntSummaryStatistics depths =
        cells.stream()
            .filter(
                cell ->
                    named
                        ? CheckupPart.DEPTH.title.equals(cell.part())
                        : cell.metric() == Metric.DECODE && cell.context() >= LEAST_DEPTH)
            .mapToInt(Cell::context)
            .summaryStatistics();
    return new CheckupSizes(
        depths.getCount() > 0 ? depths.getMax() : depth,
        named && wholeAnswers ? longAnswer : CheckupPart.longAnswerOf(cells.stream()),
        named
            ? cells.stream()
                .filter(cell -> cell.metric() == Metric.AGGREGATE_DECODE)
                .mapToInt(Cell::concurrency)
                .max()
                .orElse(streams)
            : FEW_STREAMS,
        named,
        wholeAnswers);
  }

  /**
   * For parts that need many requests. A model that gets the smallest check-up may make 16 tokens
   * too fast to time.
   */
  int briefAnswer() {
    return longAnswer > SHORTEST_LONG_ANSWER ? 16 : 32;
  }

  int longPrompt() {
    return Math.min(LONG_PROMPT, depth);
  }

  /** A chat's history, or a prompt that arrives among other work. */
  int longMessage() {
    return Math.min(LONGEST_MESSAGE, depth / 2);
  }

  /** Each doubles the one before. */
  List<Integer> stages() {
    return IntStream.range(0, STAGES)
        .map(stage -> depth >> (STAGES - 1 - stage))
        .filter(tokens -> tokens >= longPrompt())
        .boxed()
        .toList();
  }

  /** The tokens of a long answer at which its stretches end. Each doubles the one before. */
  List<Integer> stretchEnds() {
    return IntStream.iterate(
            wholeAnswers ? longAnswer : SHORTEST_LONG_ANSWER,
            end -> end <= longAnswer,
            end -> 2 * end)
        .boxed()
        .toList();
  }

  /** Enough to show whether a server can do a part at all. */
  CheckupSizes forATrial() {
    return new CheckupSizes(longPrompt(), longAnswer, FEW_STREAMS, latestWork, wholeAnswers);
  }
}
