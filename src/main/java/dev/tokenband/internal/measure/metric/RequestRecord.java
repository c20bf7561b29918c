package dev.tokenband.internal.measure.metric;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * One finished request.
 *
 * @param endedNanos when its connection closed, which is a little after its last token
 * @param wellTimed whether the gaps between its chunks can be trusted; its tokens count either way
 * @param scheduled when it was due, always on the sample's clock; empty where no schedule sent it
 */
public record RequestRecord(
    Request request,
    Response response,
    ChunkTimes chunks,
    long endedNanos,
    boolean wellTimed,
    OptionalLong scheduled) {
  public RequestRecord(
      Request request, Response response, ChunkTimes chunks, long endedNanos, boolean wellTimed) {
    this(request, response, chunks, endedNanos, wellTimed, OptionalLong.empty());
  }

  public RequestRecord dueAt(long nanos) {
    return new RequestRecord(
        request, response, chunks, endedNanos, wellTimed, OptionalLong.of(nanos));
  }

  /** Users wait from here, also where the request was sent later. */
  public long scheduledNanos() {
    return scheduled.orElse(response.sentNanos());
  }

  public double ttftMs() {
    return (response.firstNanos() - scheduledNanos()) / 1e6;
  }

  public double latencyMs() {
    return (response.lastNanos() - scheduledNanos()) / 1e6;
  }

  /** The same request, with its {@link System#nanoTime} stamps read on that clock. */
  public RequestRecord on(SampleClock clock, boolean trusted) {
    return new RequestRecord(
        request,
        response.withTimes(clock::at),
        chunks.on(clock),
        clock.at(endedNanos),
        trusted,
        scheduled);
  }

  /** For the pace between those tokens of the answer. Empty where no two chunks lie there. */
  public Optional<RequestRecord> between(int fromToken, int toToken) {
    int[] inside =
        IntStream.range(0, chunks.size())
            .filter(i -> tokensAt(i) >= fromToken && tokensAt(i) <= toToken)
            .toArray();
    if (inside.length < 2) {
      return Optional.empty();
    }
    int first = inside[0];
    int last = inside[inside.length - 1];
    Response stretch =
        response.timedBetween(
            chunks.nanosAt(first), tokensAt(first), chunks.nanosAt(last), tokensAt(last));
    return Optional.of(
        new RequestRecord(request, stretch, chunks, endedNanos, wellTimed, scheduled));
  }

  public RequestRecord withOnlyItsLongestGap() {
    ChunkTimes around = new ChunkTimes();
    IntStream.range(1, chunks.size())
        .boxed()
        .max(Comparator.comparingLong(i -> chunks.nanosAt(i) - chunks.nanosAt(i - 1)))
        .ifPresent(
            end ->
                IntStream.of(end - 1, end)
                    .forEach(i -> around.add(chunks.nanosAt(i), chunks.tokensAt(i))));
    return new RequestRecord(request, response, around, endedNanos, wellTimed, scheduled);
  }

  /** Some servers count tokens only in their last event, so that the steps before are chunks. */
  private int tokensAt(int chunk) {
    return (int)
        Math.round(
            (double) chunks.tokensAt(chunk)
                * response.lastTokens()
                / Math.max(1, chunks.tokensAt(chunks.size() - 1)));
  }

  /** As the server counted them, where it says. */
  public int promptTokens() {
    return requireNonNullElse(response.report().promptTokens(), request.prompt().tokens());
  }

  public long nanosInFlight(TimeWindow window) {
    return window.overlap(response.sentNanos(), endedNanos);
  }

  /**
   * The tokens after the first chunk that were decoded inside the window. A chunk's tokens are
   * spread over the wait for it, so that a large chunk on the window's edge counts in part.
   */
  double decodedIn(TimeWindow window) {
    double all = 0;
    double inside = 0;
    for (int i = 1; i < chunks.size(); i++) {
      long from = chunks.nanosAt(i - 1);
      long to = chunks.nanosAt(i);
      if (to != response.firstNanos()) {
        int step = chunks.tokensAt(i) - chunks.tokensAt(i - 1);
        all += step;
        inside +=
            to == from
                ? (window.holds(to) ? step : 0)
                : step * (double) window.overlap(from, to) / (to - from);
      }
    }
    // Some servers count tokens only in their last event, so the steps above may be chunks.
    int decoded = response.lastTokens() - response.firstTokens();
    return all == 0 ? 0 : decoded * inside / all;
  }
}
