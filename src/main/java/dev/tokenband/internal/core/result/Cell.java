package dev.tokenband.internal.core.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.tokenband.Metric;
import dev.tokenband.internal.support.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * One metric at one context and load. A context or concurrency of 0 is one that is not stated, as
 * the concurrency of requests that arrive on a schedule.
 *
 * @param rate the arrivals a second, or null under any other load
 * @param part the title of the check-up's part that measured it, or null
 */
public record Cell(
    Metric metric,
    int context,
    int concurrency,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double rate,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String part) {
  /**
   * The part whose cells are stretches of one answer, each filed under the depth at which it
   * begins.
   */
  public static final String STRETCHES = "long answers";

  public Cell(Metric metric, int context, int concurrency, @Nullable Double rate) {
    this(metric, context, concurrency, rate, null);
  }

  public Cell(Metric metric, int context, int concurrency) {
    this(metric, context, concurrency, null);
  }

  /** Another metric at the same context and load. */
  public Cell with(Metric other) {
    return new Cell(other, context, concurrency, rate, part);
  }

  public Cell in(@Nullable String otherPart) {
    return new Cell(metric, context, concurrency, rate, otherPart);
  }

  /** Whether it is that cell, in any part if that one names none. */
  public boolean answers(Cell asked) {
    return asked.equals(asked.part == null ? in(null) : this);
  }

  /**
   * Such as "decode at 4096", "TTFT at 78 with 3 streams" or "goodput at 512 with 4 requests/s".
   */
  public String describe() {
    return metric.label() + where();
  }

  /** Such as "p95 ITL at 4096". */
  public String describe(double percentile) {
    return "p" + Numbers.plain(percentile) + " " + describe();
  }

  /** What follows the metric in {@link #describe}. */
  public String where() {
    // A start and an idle server answer no prompt.
    boolean prompted = context > 0 && metric != Metric.STARTUP_MS && metric != Metric.IDLE_CPU;
    return (prompted ? " at " + context : "")
        + (concurrency > 1 ? " with " + concurrency + " streams" : "")
        + (rate == null ? "" : " with " + Numbers.plain(rate) + " requests/s")
        + partNote();
  }

  /** Such as " (long answers)", or empty. */
  public String partNote() {
    return part == null ? "" : " (" + part + ")";
  }
}
