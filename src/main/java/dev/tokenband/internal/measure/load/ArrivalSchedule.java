package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.TimeWindow;
import dev.tokenband.internal.measure.scenario.Script;

/** When scripts are due, in nanoseconds from a sample's start. One instance serves one sample. */
interface ArrivalSchedule {
  /** The part that counts. Arrivals before and after it only keep the load steady. */
  TimeWindow counted();

  boolean hasNext();

  long next(Script script);
}
