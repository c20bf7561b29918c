package dev.tokenband.internal.server.client;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.LongUnaryOperator;

/**
 * One streamed answer, before verification. Times are {@link System#nanoTime} values.
 *
 * @param chunks how many chunks carried real output; with none, the other times mean nothing
 * @param bursts how many groups those chunks arrived in
 * @param firstTokens the tokens produced up to the first such chunk, like {@code lastTokens}
 * @param ids the token ids received, where the server sends them
 */
public record Response(
    long sentNanos,
    long firstNanos,
    long lastNanos,
    int chunks,
    int bursts,
    int firstTokens,
    int lastTokens,
    String text,
    List<Integer> ids,
    ServerReport report,
    Reply reply) {

  /** Chunks less than this apart were sent or read together: no model decodes that fast. */
  public static final long BURST_NANOS = 100_000;

  /** How far a rate may exceed the one by the server's clock. */
  private static final double CLOCK_ALLOWANCE = 0.02;

  /** For an answer of plain text, each chunk of which arrived by itself. */
  public Response(
      long sentNanos,
      long firstNanos,
      long lastNanos,
      int chunks,
      int firstTokens,
      int lastTokens,
      String text,
      List<Integer> ids,
      ServerReport report) {
    this(
        sentNanos,
        firstNanos,
        lastNanos,
        chunks,
        chunks,
        firstTokens,
        lastTokens,
        text,
        ids,
        report,
        new Reply(text));
  }

  public double ttftMs() {
    return (firstNanos - sentNanos) / 1e6;
  }

  public double decodeMs() {
    return (lastNanos - firstNanos) / 1e6;
  }

  /**
   * The tokens between the first and the last timed chunk, over the time between them. A first
   * chunk that is late shortens that time, so the server's own clock bounds it from below.
   */
  public OptionalDouble decodeRate() {
    int timed = lastTokens - firstTokens;
    return timed > 0 && lastNanos > firstNanos
        ? OptionalDouble.of(timed * 1000 / Math.max(decodeMs(), shortestMsFor(timed)))
        : OptionalDouble.empty();
  }

  private double shortestMsFor(int tokens) {
    Double serversMs = report.decodeMs();
    Integer produced = report.outputTokens();
    return serversMs == null || produced == null || produced < 2
        ? 0
        : serversMs * tokens / (produced - 1) / (1 + CLOCK_ALLOWANCE);
  }

  /** As if only that stretch had been timed. The server's times are of the whole answer. */
  public Response timedBetween(long fromNanos, int fromTokens, long toNanos, int toTokens) {
    return new Response(
        sentNanos,
        fromNanos,
        toNanos,
        chunks,
        bursts,
        fromTokens,
        toTokens,
        text,
        ids,
        report.withoutTimes(),
        reply);
  }

  /** Whether the tokens reached us no sooner than the server says that it made them. */
  public boolean tookLongerThanReported() {
    return report.decodeMs() != null && decodeMs() >= report.decodeMs();
  }

  /**
   * The same response with its times read on another clock, to which the server's times do not
   * apply.
   */
  public Response withTimes(LongUnaryOperator clock) {
    if (clock.applyAsLong(sentNanos) == sentNanos && clock.applyAsLong(lastNanos) == lastNanos) {
      return this;
    }
    return new Response(
        clock.applyAsLong(sentNanos),
        clock.applyAsLong(firstNanos),
        clock.applyAsLong(lastNanos),
        chunks,
        bursts,
        firstTokens,
        lastTokens,
        text,
        ids,
        report.withoutTimes(),
        reply);
  }
}
