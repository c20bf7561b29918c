package dev.tokenband.internal.measure.metric;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Misses in the order in which requests ended, in constant memory. From how unevenly they fall into
 * ten batches, it tells how many independent trials the requests are worth.
 */
final class MissRuns {
  private static final int BATCHES = 10;
  private static final int MOST_BLOCKS = 200;
  // The square of Student's t over z for ten batches, since their variance is itself an estimate.
  private static final double ALLOWANCE = 1.44;

  private final List<Block> blocks = new ArrayList<>();
  private long blockSize = 1;

  private record Block(long requests, long misses, long nearMisses) {
    Block plus(Block other) {
      return new Block(
          requests + other.requests, misses + other.misses, nearMisses + other.nearMisses);
    }
  }

  /** Every miss is also a near miss. */
  void add(boolean missed, boolean nearly) {
    add(new Block(1, missed ? 1 : 0, nearly ? 1 : 0));
  }

  void addAll(MissRuns later) {
    later.blocks.forEach(this::add);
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
   * Near misses count too, since they show that slow requests come in runs even where none of them
   * reached the limit.
   */
  double independentRequests() {
    List<Block> batches = merged(BATCHES);
    double inflation =
        Math.max(inflation(batches, Block::misses), inflation(batches, Block::nearMisses));
    return batches.stream().mapToLong(Block::requests).sum() / Math.max(1, ALLOWANCE * inflation);
  }

  /** The variance between the batches, over that which independent requests would have. */
  private static double inflation(List<Block> batches, ToLongFunction<Block> count) {
    double share =
        (double) batches.stream().mapToLong(count).sum()
            / batches.stream().mapToLong(Block::requests).sum();
    if (batches.size() < 2 || share == 0 || share == 1) {
      return 0;
    }
    double squares =
        batches.stream()
            .mapToDouble(
                batch ->
                    Math.pow(count.applyAsLong(batch) - share * batch.requests, 2) / batch.requests)
            .sum();
    return squares / (batches.size() - 1) / (share * (1 - share));
  }
}
