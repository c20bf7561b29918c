package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.TimeWindow;
import java.util.stream.Stream;

/** A fixed amount of work: the streams start together, and share {@code rounds} scripts each. */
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
      threads.stopWhenAllAreSent();
      while (target.sound() && !threads.finished()) {
        threads
            .next(StreamThreads.POLL_NANOS)
            .ifPresent(record -> target.accept(record, TimeWindow.ALWAYS));
      }
    }
    return LoadReport.NOTHING;
  }
}
