package dev.tokenband.internal.measure.load;

import dev.tokenband.internal.server.client.Response;

/** Adds up what falls inside one window, an answer at a time, in constant memory. */
final class Tally {
  private final long start;
  private final long end;
  private final Latencies ttft = new Latencies();
  private final Latencies tpot = new Latencies();
  private final Latencies itl = new Latencies();
  private double tokens;
  private long inFlightNanos;
  private long waitingNanos;
  private int requests;

  Tally(long startNanos, long endNanos) {
    start = startNanos;
    end = endNanos;
  }

  /** Its latencies count only if it is {@code wellTimed}. */
  void add(Answer answer, boolean wellTimed) {
    Response response = answer.response();
    long inFlight = inside(response.sentNanos(), answer.endedNanos());
    if (inFlight == 0) {
      return;
    }
    requests++;
    inFlightNanos += inFlight;
    waitingNanos += inside(response.sentNanos(), response.firstNanos());
    if (holds(response.firstNanos())) {
      tokens += response.firstTokens();
      if (wellTimed) {
        ttft.add(response.firstNanos() - response.sentNanos());
      }
    }
    double decoded = decodedInside(answer);
    tokens += decoded;
    if (wellTimed) {
      addPace(response, decoded);
      addGaps(answer.trace());
    }
  }

  /** A chunk's tokens are spread over the wait for it, so that a bundle on an edge is shared. */
  private double decodedInside(Answer answer) {
    ChunkTimes trace = answer.trace();
    double all = 0;
    double within = 0;
    for (int i = 1; i < trace.size(); i++) {
      long from = trace.nanosAt(i - 1);
      long to = trace.nanosAt(i);
      if (to != answer.response().firstNanos()) {
        int step = trace.tokensAt(i) - trace.tokensAt(i - 1);
        all += step;
        within +=
            to == from ? (holds(to) ? step : 0) : step * (double) inside(from, to) / (to - from);
      }
    }
    // Where only the last event has a count, the stream could count no more than chunks.
    int decoded = answer.response().lastTokens() - answer.response().firstTokens();
    return all == 0 ? 0 : decoded * within / all;
  }

  /** Outside the window the load is another, and a scrap of a request is no sample of its pace. */
  private void addPace(Response response, double decoded) {
    long time = inside(response.firstNanos(), response.lastNanos());
    long whole = Math.min(response.lastNanos() - response.firstNanos(), end - start);
    if (decoded > 0 && 2 * time >= whole) {
      tpot.add(Math.round(time / decoded));
    }
  }

  /** A burst counts as one chunk, so that buffering can only make the gaps look worse. */
  private void addGaps(ChunkTimes trace) {
    for (int i = 1; i < trace.size(); i++) {
      long gap = trace.nanosAt(i) - trace.nanosAt(i - 1);
      if (gap >= Response.BURST_NANOS && holds(trace.nanosAt(i))) {
        itl.add(gap);
      }
    }
  }

  private boolean holds(long nanos) {
    return nanos > start && nanos <= end;
  }

  private long inside(long from, long to) {
    return Math.max(0, Math.min(to, end) - Math.max(from, start));
  }

  double seconds() {
    return (end - start) / 1e9;
  }

  long tokens() {
    return Math.round(tokens);
  }

  int requests() {
    return requests;
  }

  double meanInFlight() {
    return (double) inFlightNanos / (end - start);
  }

  /** The share of the requests' time that passed before their first tokens. */
  double waitingShare() {
    return inFlightNanos == 0 ? 0 : (double) waitingNanos / inFlightNanos;
  }

  Latencies ttft() {
    return ttft;
  }

  Latencies tpot() {
    return tpot;
  }

  Latencies itl() {
    return itl;
  }
}
