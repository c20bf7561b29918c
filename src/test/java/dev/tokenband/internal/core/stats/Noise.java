package dev.tokenband.internal.core.stats;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.Metric;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/** What pairs of starts of one unchanged server look like on several kinds of machine. */
@SuppressWarnings("ImmutableEnumChecker")
enum Noise {
  /**
   * Student's t with three degrees of freedom in samples and in starts, and a stall in one of 50.
   */
  HEAVY_TAILS(0.004, 0.004, 0.02),
  /** One start in ten is five times as unlucky, or lucky, as the others. */
  START_BIAS(0.01, 0.05, 0),
  RECORDED_ONE_THREAD("one-thread"),
  RECORDED_NEIGHBOUR("neighbour"),
  RECORDED_ALL_CORES("all-cores"),
  /** So noisy that a default budget often ends undecided. */
  RECORDED_STACKED_THREADS("stacked-threads");

  private static final int STARTS = 20_000;
  private static final int PAIRS = 6;

  /** For each pair of starts, each pair of samples: ln(candidate's time / reference's time). */
  private final List<double[]> starts = new ArrayList<>();

  Noise(double usualBias, double rareBias, double stalls) {
    SplittableRandom random = new SplittableRandom(name().hashCode());
    DoubleSupplier unit = stalls > 0 ? () -> studentT3(random) : random::nextGaussian;
    DoubleSupplier bias =
        () -> unit.getAsDouble() * (random.nextInt(10) == 0 ? rareBias : usualBias);
    DoubleSupplier sample =
        () ->
            0.015 * unit.getAsDouble()
                + (random.nextDouble() < stalls ? 0.2 * random.nextExponential() : 0);
    for (int start = 0; start < STARTS; start++) {
      double luck = difference(bias);
      starts.add(DoubleStream.generate(() -> luck + difference(sample)).limit(PAIRS).toArray());
    }
  }

  /** Both sides were the same server, so each recorded start also counts with its sides swapped. */
  Noise(String recording) {
    try {
      for (String line : Files.readAllLines(Path.of("fixtures", "noise", recording + ".jsonl"))) {
        double[] pairs =
            Json.parse(line)
                .path("log_ratios")
                .valueStream()
                .mapToDouble(JsonNode::asDouble)
                .toArray();
        starts.add(pairs);
        starts.add(Arrays.stream(pairs).map(ratio -> -ratio).toArray());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static double difference(DoubleSupplier side) {
    double candidate = side.getAsDouble();
    return candidate - side.getAsDouble();
  }

  private static double studentT3(SplittableRandom random) {
    double chiSquared = 2 * random.nextExponential() + Math.pow(random.nextGaussian(), 2);
    return random.nextGaussian() / Math.sqrt(chiSquared / 3);
  }

  /**
   * One start's estimate. Noise only ever adds time, so a pair's ratio is put on the slower side.
   *
   * @param slowedBy the factor on each of the candidate's samples
   */
  double draw(SplittableRandom random, DoubleSupplier slowedBy) {
    List<Double> candidate = new ArrayList<>();
    List<Double> reference = new ArrayList<>();
    for (double logRatio : starts.get(random.nextInt(starts.size()))) {
      candidate.add(Math.exp(Math.max(0, logRatio)) * slowedBy.getAsDouble());
      reference.add(Math.exp(Math.max(0, -logRatio)));
    }
    Metric time = Metric.TPOT_MS;
    return PairedCosts.logRatio(
        time, PairedCosts.mean(time, candidate), PairedCosts.mean(time, reference));
  }
}
