package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.support.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;

/**
 * An open loop: scripts start when they are due, whether or not earlier ones have ended.
 *
 * @param replaySpeed NaN for a seeded schedule
 */
public record ScheduledArrivals(
    double perSecond, Duration window, double burstiness, double replaySpeed)
    implements LoadPattern {
  public static final double HIGHEST_RATE = 5000;
  // As many as llama-server gives itself.
  private static final int SLOTS = 4;
  private static final int MOST_SCRIPTS_AHEAD = 128;

  public static ScheduledArrivals seeded(double perSecond, Duration window, double burstiness) {
    return new ScheduledArrivals(perSecond, window, burstiness, Double.NaN);
  }

  /** The window ends one mean gap after the last arrival, so that its rate is the file's. */
  public static ScheduledArrivals replayed(int scripts, Duration span, double speed) {
    double nanos = span.toNanos() / speed * scripts / (scripts - 1);
    return new ScheduledArrivals(
        rounded(scripts * 1e9 / nanos), Duration.ofNanos((long) Math.ceil(nanos)), 1, speed);
  }

  /** Three digits, since a rate names its cell. */
  public static double rounded(double rate) {
    return BigDecimal.valueOf(rate).round(new MathContext(3)).doubleValue();
  }

  @Override
  public Double rate() {
    return perSecond;
  }

  @Override
  public LoadPattern atRate(double rate) {
    return seeded(rate, window, burstiness);
  }

  @Override
  public int streams() {
    return SLOTS;
  }

  @Override
  public int scriptsAhead() {
    return (int) Math.min(MOST_SCRIPTS_AHEAD, perSecond * window.toMillis() / 1000);
  }

  @Override
  public int samples(int repeats) {
    return 1;
  }

  @Override
  public String noun() {
    return "window";
  }

  @Override
  public String describe() {
    return Numbers.plain(perSecond) + " requests/s";
  }

  @Override
  public LoadReport run(LoadTarget target) {
    ArrivalSchedule schedule =
        Double.isNaN(replaySpeed)
            ? new SeededSchedule(perSecond, window, burstiness, target.sampleNumber())
            : new RecordedSchedule(target.scriptsPerSample(), window, replaySpeed);
    return new OpenLoop(target, schedule).run(SenderThreads::new);
  }
}
