package dev.tokenband.internal.run.compare;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;

/** What the starts of one unchanged server look like on several kinds of machine. */
@SuppressWarnings("ImmutableEnumChecker")
public enum Noise {
  /** As the paced server: starts scatter by 0.5%. */
  STEADY(0.005, 0.003),
  SCATTERED(0.02, 0.01),
  /**
   * Student's t with three degrees of freedom in samples and in starts, and a stall in one of 50.
   */
  HEAVY_TAILS(0.004, 0.015),
  /** One start in ten is five times as unlucky, or lucky, as the others. */
  START_BIAS(0.01, 0.015),
  /** Each load finds the machine 0.5% slower than the one before. */
  DRIFT(0.005, 0.003),
  /** Each start runs at one of two speeds, 26% apart. */
  TWO_SPEEDS(0.005, 0.003),
  /** Each request takes 1% longer than the one before, on both sides. */
  WEAR(0.005, 0.003),
  /** One request in ten takes half as long again, on both sides. */
  STALLS(0.005, 0.003),
  RECORDED_ONE_THREAD("one-thread"),
  RECORDED_NEIGHBOUR("neighbour"),
  RECORDED_ALL_CORES("all-cores"),
  RECORDED_STACKED_THREADS("stacked-threads");

  private final double ofStarts;
  private final double ofSamples;

  /** For each recorded round, each pair of samples: ln(candidate's time / reference's time). */
  private final List<double[]> rounds = new ArrayList<>();

  Noise(double ofStarts, double ofSamples) {
    this.ofStarts = ofStarts;
    this.ofSamples = ofSamples;
  }

  Noise(String recording) {
    this(0, 0);
    try {
      for (String line : Files.readAllLines(Path.of("fixtures", "noise", recording + ".jsonl"))) {
        rounds.add(
            Json.parse(line)
                .path("log_ratios")
                .valueStream()
                .mapToDouble(JsonNode::asDouble)
                .toArray());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Recordings are of time-sliced pairs, so they stand only for servers that are up together. */
  public boolean isRecorded() {
    return !rounds.isEmpty();
  }

  /** The factor on all that one start does. */
  public double luck(SplittableRandom random, int load) {
    double usual = ofStarts * unit(random);
    return Math.exp(
        switch (this) {
          case START_BIAS -> random.nextInt(10) == 0 ? 5 * usual : usual;
          case DRIFT -> usual + 0.005 * load;
          case TWO_SPEEDS -> usual + (random.nextBoolean() ? Math.log(1.26) : 0);
          default -> usual;
        });
  }

  /** The factor on a start's request of that number. */
  public double sample(SplittableRandom random, int number) {
    return Math.exp(ofSamples * unit(random))
        * switch (this) {
          case HEAVY_TAILS ->
              random.nextInt(50) == 0 ? Math.exp(0.2 * random.nextExponential()) : 1;
          case WEAR -> 1 + 0.01 * number;
          case STALLS -> random.nextInt(10) == 0 ? 1.5 : 1;
          default -> 1;
        };
  }

  /**
   * One round's log ratios. Both sides were the same server, so a round also counts with its sides
   * swapped.
   */
  public IntToDoubleFunction recordedRound(SplittableRandom random) {
    if (!isRecorded()) {
      return pair -> 0;
    }
    double[] pairs = rounds.get(random.nextInt(rounds.size()));
    int sign = random.nextBoolean() ? 1 : -1;
    return pair -> sign * pairs[pair % pairs.length];
  }

  private double unit(SplittableRandom random) {
    if (this != HEAVY_TAILS) {
      return random.nextGaussian();
    }
    double chiSquared = 2 * random.nextExponential() + Math.pow(random.nextGaussian(), 2);
    return random.nextGaussian() / Math.sqrt(chiSquared / 3);
  }
}
