package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.support.Numbers;
import org.jspecify.annotations.Nullable;

/** When requests are sent. It knows neither what they hold nor what is made of their times. */
public interface LoadPattern {
  /** The concurrency that its figures are filed under, and the slots that a server needs. */
  int streams();

  /** The arrivals a second that its figures are filed under, in place of the streams. */
  default @Nullable Double rate() {
    return null;
  }

  /** Whether a sample's requests share the server, so that they are counted together. */
  default boolean overlapping() {
    return true;
  }

  /** How many scripts to make before the sample starts, so that making them is not timed. */
  int scriptsAhead();

  /** How many samples to take where the workload asks for that many repeats. */
  default int samples(int repeats) {
    return repeats;
  }

  /** The same load as a fixed amount of work, which two servers can be compared on. */
  default LoadPattern asFixedWork() {
    return this;
  }

  /** What one sample is called in messages, such as "window". */
  String noun();

  /** The load in words, such as "3 streams". */
  default String describe() {
    return Numbers.count(streams(), "stream");
  }

  /**
   * Whether a sample keeps its streams busy for a time, and so has a row among a receipt's loads.
   */
  default boolean sustained() {
    return false;
  }

  /** The same load at another {@link #rate}. One that has no rate stays as it is. */
  default LoadPattern atRate(double rate) {
    return this;
  }

  /**
   * Sends one sample's requests.
   *
   * @throws TokenbandException at the first failed request
   */
  LoadReport run(LoadTarget target);
}
