package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.TimeWindow;

/**
 * A fixed amount of work: the streams start together, and share {@code rounds} scripts each, or one
 * pass over the scenario if that is more.
 */
public record ParallelRounds(int streams, int rounds) implements LoadPattern {
  @Override
  public int scriptsAhead() {
    return streams * rounds;
  }

  @Override
  public String noun() {
    return "round";
  }

  @Override
  public LoadReport run(LoadTarget target) {
    try (StreamThreads threads = new StreamThreads(target, streams)) {
      int unsent = Math.max(scriptsAhead(), target.scriptsPerSample());
      while (target.sound() && (unsent > 0 || !threads.finished())) {
        unsent -= threads.refill(unsent);
        threads
            .next(StreamThreads.POLL_NANOS)
            .ifPresent(record -> target.accept(record, TimeWindow.ALWAYS));
      }
    }
    return LoadReport.NOTHING;
  }
}
