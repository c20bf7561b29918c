package dev.tokenband.internal.measure.metric;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * How requests fared in the order in which they ended, in constant memory. From how unevenly they
 * fall into ten batches, it tells how many independent trials they are worth.
 */
final class MissRuns {
  private static final int BATCHES = 10;
  private static final int MOST_BLOCKS = 200;
  // The square of Student's t over z for ten batches, since their variance is itself an estimate.
  private static final double ALLOWANCE = 1.44;

  /** An exponential tail, as a queue's waits have, ends about this far above its mean. */
  private static final double DEVIATIONS_IN_REACH = 4;

  /**
   * Near saturation a window holds few independent waits, and a lucky one shows nothing of that
   * tail. So below about this many, the reach grows steeply. The number and the power were chosen
   * in KnownQueueTest.
   */
  private static final double ENOUGH_WAITS = 140;

  /**
   * A queue's waits scatter by at least this share of their mean. A machine that only drifts has
   * far less, and no such tail.
   */
  private static final double SCATTER_OF_A_QUEUE = 0.7;

  private final List<Block> blocks = new ArrayList<>();
  private long blockSize = 1;
  private int windows;

  /** The sum over the windows of each one's mean number of requests in flight. */
  private double inFlight;

  private record Block(long requests, long misses, double strain, double squares) {
    Block plus(Block other) {
      return new Block(
          requests + other.requests,
          misses + other.misses,
          strain + other.strain,
          squares + other.squares);
    }
  }

  /**
   * {@code strain} is the largest share of a limit that the request took, and over 1 for a miss.
   */
  void add(double strain, double shareOfWindow) {
    inFlight += shareOfWindow;
    double capped = Math.min(1, strain);
    add(new Block(1, strain > 1 ? 1 : 0, capped, capped * capped));
  }

  void addAll(MissRuns later) {
    later.blocks.forEach(this::add);
    inFlight += later.inFlight;
    windows += later.blocks.isEmpty() ? 0 : Math.max(1, later.windows);
  }

  private void add(Block block) {
    int last = blocks.size() - 1;
    if (last >= 0 && blocks.get(last).requests < blockSize) {
      blocks.set(last, blocks.get(last).plus(block));
      return;
    }
    blocks.add(block);
    if (blocks.size() == MOST_BLOCKS) {
      List<Block> halved = merged(MOST_BLOCKS / 2);
      blocks.clear();
      blocks.addAll(halved);
      blockSize *= 2;
    }
  }

  private List<Block> merged(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> blocks.subList(i * blocks.size() / count, (i + 1) * blocks.size() / count))
        .flatMap(part -> part.stream().reduce(Block::plus).stream())
        .toList();
  }

  /**
   * Where a limit is within reach of the waits, their own runs count too, even if none has missed
   * it yet.
   */
  double independentRequests() {
    Block all = blocks.stream().reduce(new Block(0, 0, 0, 0), Block::plus);
    double share = (double) all.misses / all.requests;
    double mean = all.strain / all.requests;
    double variance = Math.max(0, all.squares / all.requests - mean * mean);
    double ofWaits = inflation(Block::strain, mean, variance);
    // Each window starts with an empty queue, so one alone can be lucky throughout.
    double enough = ENOUGH_WAITS * (1 + 3.0 / Math.max(1, windows));
    // A server that is mostly idle is far from saturation, however its waits scatter.
    double queueLike =
        Math.min(1, variance / Math.pow(SCATTER_OF_A_QUEUE * mean, 2))
            * Math.min(1, Math.pow(inFlight / Math.max(1, windows), 2));
    double reach = DEVIATIONS_IN_REACH + Math.pow(queueLike * enough * ofWaits / all.requests, 4);
    boolean inReach = mean + reach * Math.sqrt(variance) > 1;
    double inflation =
        Math.max(inflation(Block::misses, share, share * (1 - share)), inReach ? ofWaits : 0);
    return all.requests / Math.max(1, ALLOWANCE * inflation);
  }

  /** The variance between the batches, over that which independent requests would have. */
  private double inflation(ToDoubleFunction<Block> sum, double mean, double variance) {
    List<Block> batches = merged(BATCHES);
    if (batches.size() < 2 || variance == 0) {
      return 0;
    }
    return batches.stream()
            .mapToDouble(
                batch ->
                    Math.pow(sum.applyAsDouble(batch) - mean * batch.requests, 2) / batch.requests)
            .sum()
        / (batches.size() - 1)
        / variance;
  }
}
