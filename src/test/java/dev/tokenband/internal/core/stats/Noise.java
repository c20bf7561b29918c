package dev.tokenband.internal.core.stats;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tokenband.internal.support.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;

/** What pairs of starts of one unchanged server look like on several kinds of machine. */
@SuppressWarnings("ImmutableEnumChecker")
enum Noise {
  /** Student's t with three degrees of freedom in bursts and in starts, and one stall in twenty. */
  HEAVY_TAILS(0.004, 0.004, 0, 0.05),
  /** A machine whose speed wanders and swings by tens of percent, and favours who goes second. */
  DRIFT(0.002, 0.002, 0.02, 0),
  /** One start in ten is five times as unlucky, or lucky, as the others. */
  START_BIAS(0.01, 0.05, 0, 0),
  RECORDED_ONE_THREAD("one-thread"),
  RECORDED_NEIGHBOUR("neighbour"),
  RECORDED_ALL_CORES("all-cores");

  private static final int STARTS = 20_000;
  private static final int PAIRS = 20;

  private final List<Start> starts = new ArrayList<>();

  /** One pair of starts. A slowdown would move its estimate, and leave its error as it is. */
  record Start(double estimate, double standardError) {
    Start(List<Double> logRatios) {
      this(Bursts.estimate(logRatios), Bursts.standardError(logRatios));
    }
  }

  Noise(double usualBias, double rareBias, double drift, double stalls) {
    SplittableRandom random = new SplittableRandom(name().hashCode());
    DoubleSupplier unit = stalls > 0 ? () -> studentT3(random) : random::nextGaussian;
    DoubleSupplier bias =
        () -> unit.getAsDouble() * (random.nextInt(10) == 0 ? rareBias : usualBias);
    double level = 0;
    int burst = 0;
    for (int start = 0; start < STARTS; start++) {
      double luck = bias.getAsDouble();
      luck -= bias.getAsDouble();
      List<Double> logRatios = new ArrayList<>();
      while (logRatios.size() < PAIRS) {
        for (boolean candidateFirst : Bursts.nextOrders(random)) {
          double[] logTimes = new double[2];
          for (int turn = 0; turn < 2; turn++) {
            level += drift * random.nextGaussian();
            double stall = random.nextDouble() < stalls ? random.nextExponential() : 0;
            logTimes[turn] =
                level
                    + drift * (10 * Math.sin(burst++ / 15.0) - turn)
                    + 0.02 * unit.getAsDouble()
                    + stall;
          }
          logRatios.add(luck + (candidateFirst ? 1 : -1) * (logTimes[0] - logTimes[1]));
        }
      }
      starts.add(new Start(logRatios));
    }
  }

  /** Both sides were the same server, so each recorded start also counts with its sides swapped. */
  Noise(String recording) {
    try {
      for (String line : Files.readAllLines(Path.of("fixtures", "noise", recording + ".jsonl"))) {
        JsonNode logRatios = Json.MAPPER.readTree(line).path("log_ratios");
        Start start = new Start(logRatios.valueStream().map(JsonNode::asDouble).toList());
        starts.add(start);
        starts.add(new Start(-start.estimate(), start.standardError()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static double studentT3(SplittableRandom random) {
    double chiSquared = 2 * random.nextExponential() + Math.pow(random.nextGaussian(), 2);
    return random.nextGaussian() / Math.sqrt(chiSquared / 3);
  }

  Start draw(SplittableRandom random) {
    return starts.get(random.nextInt(starts.size()));
  }
}
