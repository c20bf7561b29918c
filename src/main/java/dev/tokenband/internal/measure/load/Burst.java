package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.metric.TimeWindow;
import dev.tokenband.internal.measure.scenario.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;

/**
 * One request, and the others all at once when it has its first token. The server is then busy with
 * a step, and takes them up together. An idle one begins with whichever came first, so the waits of
 * requests that are all sent at once differ by a step from one sample to the next.
 */
public record Burst(int streams) implements LoadPattern {
  @Override
  public int scriptsAhead() {
    return streams;
  }

  @Override
  public String noun() {
    return "round";
  }

  @Override
  public LoadReport run(LoadTarget target) {
    CountDownLatch firstToken = new CountDownLatch(1);
    List<Callable<List<RequestRecord>>> users = new ArrayList<>();
    for (int i = 1; i < streams; i++) {
      Script script = target.nextScript();
      users.add(
          () -> {
            firstToken.await();
            return play(script, target, firstToken);
          });
    }
    // Last, so that the others' threads are there in time.
    Script leader = target.nextScript();
    users.add(() -> play(leader, target, firstToken));
    for (List<RequestRecord> records : LoadThreads.inParallel("stream", streams, users)) {
      records.forEach(record -> target.accept(record, TimeWindow.ALWAYS));
    }
    return LoadReport.NOTHING;
  }

  private static List<RequestRecord> play(
      Script script, LoadTarget target, CountDownLatch firstToken) {
    List<RequestRecord> records = new ArrayList<>();
    try {
      ScriptPlayer.play(
          script,
          target.client(),
          request -> (nanos, tokens) -> firstToken.countDown(),
          records::add);
    } finally {
      firstToken.countDown();
    }
    return records;
  }
}
