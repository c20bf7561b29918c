package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.measure.metric.LostRequest;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.metric.SampleClock;
import dev.tokenband.internal.measure.metric.TimeWindow;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.support.Progress;

/**
 * What a load pattern works with during one sample. Only the thread that runs the load calls it.
 */
public interface LoadTarget {
  InferenceClient client();

  SampleClock clock();

  Progress progress();

  Script nextScript();

  /** Which repeat this is, from 0. */
  int sampleNumber();

  Slo slo();

  /** How many scripts make one pass over the scenario. */
  int scriptsPerSample();

  /** Tells telemetry that decoding has begun. Any thread may call it, and only the first counts. */
  void decodingBegan();

  /** Verifies and counts a finished request. */
  void accept(RequestRecord record, TimeWindow counted);

  /** Counts a scheduled request that failed or timed out. */
  void lose(LostRequest request, TimeWindow counted);

  /** False once an answer was wrong. Nothing after it could be judged, so the load should end. */
  boolean sound();
}
