package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.TimeWindow;
import java.util.stream.Stream;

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
    try (StreamThreads threads = new StreamThreads(target.client(), streams)) {
      Stream.generate(target::nextScript).limit(scriptsAhead()).toList().forEach(threads::send);
      int unsent = Math.max(0, target.scriptsPerSample() - scriptsAhead());
      if (unsent == 0) {
        threads.stopWhenAllAreSent();
      }
      while (target.sound() && !threads.finished()) {
        while (unsent > 0 && threads.unfinishedScripts() < 2 * streams) {
          threads.send(target.nextScript());
          if (--unsent == 0) {
            threads.stopWhenAllAreSent();
          }
        }
        threads
            .next(StreamThreads.POLL_NANOS)
            .ifPresent(record -> target.accept(record, TimeWindow.ALWAYS));
      }
    }
    return LoadReport.NOTHING;
  }
}
