package dev.tokenband.internal.run.sweep;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tokenband.internal.core.result.SweepRecord;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.server.launch.FlagEffect;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one server start gave.
 *
 * @param samples the metric in each verified run; empty after a failure, or a miss at ready
 * @param failure why the server gave no verified runs
 * @param miss the first expectation that bars these flags from winning
 * @param notes such as flags that had no effect
 * @param disturbance the evidence, if any, that something else slowed a run
 * @param loadSeconds the part of {@code seconds} that loading took; 0 where there are no samples
 * @param effect see {@link FlagEffect#key}
 * @param answers null for the start, and where they could not be compared
 */
public record Trial(
    List<Double> samples,
    @Nullable Double rssMib,
    @Nullable Double vramMib,
    @Nullable String failure,
    @Nullable Verdict miss,
    List<String> notes,
    @Nullable String disturbance,
    double seconds,
    double loadSeconds,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String effect,
    @JsonInclude(JsonInclude.Include.NON_NULL) SweepRecord.@Nullable AnswerCost answers) {

  public Trial(
      List<Double> samples,
      @Nullable Double rssMib,
      @Nullable Double vramMib,
      @Nullable String failure,
      @Nullable Verdict miss,
      List<String> notes,
      @Nullable String disturbance,
      double seconds,
      double loadSeconds,
      @Nullable String effect) {
    this(
        samples,
        rssMib,
        vramMib,
        failure,
        miss,
        notes,
        disturbance,
        seconds,
        loadSeconds,
        effect,
        null);
  }

  /** {@code wrong} is the verdict on answers that bar these flags. */
  Trial answering(SweepRecord.@Nullable AnswerCost cost, @Nullable Verdict wrong) {
    return new Trial(
        samples,
        rssMib,
        vramMib,
        failure,
        miss == null ? wrong : miss,
        notes,
        disturbance,
        seconds,
        loadSeconds,
        effect,
        cost);
  }

  public static Trial failed(String cause, double seconds) {
    return new Trial(List.of(), null, null, cause, null, List.of(), null, seconds, 0, null);
  }

  public static Trial missedAtReady(Verdict miss, double seconds) {
    return new Trial(List.of(), null, null, null, miss, List.of(), null, seconds, 0, null);
  }

  Trial lasting(double total) {
    return new Trial(
        samples,
        rssMib,
        vramMib,
        failure,
        miss,
        notes,
        disturbance,
        total,
        loadSeconds,
        effect,
        answers);
  }

  @Nullable Double mean() {
    return samples.isEmpty() ? null : samples.stream().mapToDouble(x -> x).average().orElseThrow();
  }
}
