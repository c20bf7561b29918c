package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.measure.metric.ChunkTimes;
import dev.tokenband.internal.measure.metric.RequestRecord;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.StreamObserver;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Sends one script's requests in order, and notes when each chunk arrives. */
final class ScriptPlayer {
  private ScriptPlayer() {}

  /** Ends early once {@code sink} returns false. */
  static void play(
      Script script,
      InferenceClient client,
      Function<Request, StreamObserver> observers,
      Predicate<RequestRecord> sink) {
    Optional<Request> next = script.next(null);
    while (next.isPresent()) {
      ChunkTimes chunks = new ChunkTimes();
      StreamObserver observer = observers.apply(next.get());
      Response response =
          client.generate(
              next.get(),
              new StreamObserver() {
                @Override
                public void tokens(long nanos, int tokensSoFar) {
                  chunks.add(nanos, tokensSoFar);
                  observer.tokens(nanos, tokensSoFar);
                }

                @Override
                public void heldBack(int empty) {
                  chunks.dropLast(empty);
                }

                @Override
                public void prefilled(int tokens, int total) {
                  observer.prefilled(tokens, total);
                }
              });
      observer.ended();
      if (!sink.test(new RequestRecord(next.get(), response, chunks, System.nanoTime(), true))) {
        return;
      }
      next = script.next(response);
    }
  }
}
