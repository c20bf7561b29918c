package dev.tokenband.internal.measure.load;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Prefill under load: fresh prompts sent together, over the time to the slowest first token. */
final class PrefillRun {
  // More than one, since a reasoning parser swallows an answer's first tokens.
  private static final int OUTPUT_TOKENS = 8;
  private static final long POLL_NANOS = Duration.ofMillis(10).toNanos();

  private PrefillRun() {}

  /**
   * The cell's series, from the workload's repeats after its warm-ups.
   *
   * @throws TokenbandException at the first failed request
   */
  static Series measure(
      InferenceClient client, Cell cell, WorkloadPlan workload, Supplier<Prompt> prompts) {
    int tokens = Math.min(OUTPUT_TOKENS, workload.tokens());
    List<Double> rates = new ArrayList<>();
    ResponseVerifier audit = new ResponseVerifier(client);
    try (StreamThreads streams = new StreamThreads(client, cell.concurrency())) {
      for (int round = -workload.warmups(); round < workload.repeats(); round++) {
        streams.send(
            Stream.generate(() -> new Request(prompts.get(), tokens, false))
                .limit(cell.concurrency())
                .toList());
        List<Answer> answers = new ArrayList<>();
        while (answers.size() < cell.concurrency()) {
          streams.next(POLL_NANOS).ifPresent(answers::add);
        }
        answers.forEach(audit::check);
        if (audit.doubt().isPresent()) {
          return Series.withheld(cell, audit.doubt().get());
        }
        if (round >= 0) {
          rates.add(rate(answers));
        }
      }
    }
    return Series.of(cell, rates);
  }

  private static double rate(List<Answer> answers) {
    long tokens = 0;
    long firstSent = Long.MAX_VALUE;
    long lastStarted = Long.MIN_VALUE;
    for (Answer answer : answers) {
      Response response = answer.response();
      tokens +=
          requireNonNullElse(response.report().promptTokens(), answer.ask().prompt().tokens());
      firstSent = Math.min(firstSent, response.sentNanos());
      lastStarted = Math.max(lastStarted, response.firstNanos());
    }
    return tokens * 1e9 / (lastStarted - firstSent);
  }
}
