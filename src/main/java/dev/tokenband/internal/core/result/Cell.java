package dev.tokenband.internal.core.result;

import dev.tokenband.Metric;

/** One metric at one context and concurrency. A context of 0 is one that a file does not state. */
public record Cell(Metric metric, int context, int concurrency) {
  /** Such as "decode at 4096", or "TTFT at 78 with 3 streams". */
  public String describe() {
    return metric.label()
        + (context > 0 ? " at " + context : "")
        + (concurrency > 1 ? " with " + concurrency + " streams" : "");
  }
}
