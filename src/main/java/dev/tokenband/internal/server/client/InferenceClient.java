package dev.tokenband.internal.server.client;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** One server's dialect: how to build a prompt for it, time a request and verify the answer. */
public interface InferenceClient {
  /**
   * A prompt of varied text with that many tokens, exactly where the server allows. The same
   * arguments give the same prompt every day; each serial starts with another token. Thread-safe.
   */
  Prompt prompt(int tokens, int serial);

  /**
   * Streams one greedy completion and stamps each chunk as it arrives. Thread-safe. An interrupt
   * ends the request at once.
   *
   * @throws TokenbandException if the request fails or stalls; it is never retried
   */
  Response generate(Request request, StreamObserver observer);

  /**
   * Checks identity, count and clock. It may send untimed requests, and leaves the prompt cached.
   */
  Verification verify(Request request, Response response);

  /** A prompt for one of many streams: quick to make, also where the server is far away. */
  default Prompt promptUnderLoad(int tokens, int serial) {
    return prompt(tokens, serial);
  }

  /**
   * Text of about that many tokens. The same arguments give the same text. Only the first call may
   * send a request. Thread-safe.
   */
  default String passage(int tokens, int seed) {
    return prompt(tokens, seed).text();
  }

  /** A few characters that opened no earlier prompt on this server, and differ for each serial. */
  default String mark(int serial) {
    return String.valueOf(serial);
  }

  /** A passage that opens with the serial's mark, so that no cache holds it. */
  default String freshPassage(int tokens, int serial) {
    return mark(serial) + " " + passage(tokens, serial);
  }

  /** The checks that need no request, for an answer that ends while other streams run. */
  default Verification checkUnderLoad(Request request, Response response) {
    return new Verification(
        ResponseChecks.identity(request, response.report()),
        ResponseChecks.count(request, response),
        ResponseChecks.clock(request, response, false),
        response.ids().size() == request.tokens() ? null : "the stream lacks some token ids");
  }

  /**
   * Asks for a greedy answer with its probabilities, which slows a server down. The workload's
   * fields are not added. Empty where the server refuses. Thread-safe.
   */
  default Optional<Answer> answer(Request request) {
    return Optional.empty();
  }

  /**
   * Whether its chat template is known to print today's date, so that no chat is the same tomorrow.
   */
  default boolean datesItsChats() {
    return false;
  }

  default Capacity capacity() {
    return Capacity.UNKNOWN;
  }

  /** How many requests wait in the server's queue now, if it tells. */
  default OptionalInt queuedRequests() {
    return OptionalInt.empty();
  }

  /** The server's totals now, if it tells. */
  default Optional<ServerCounters> counters() {
    return Optional.empty();
  }

  /** What token counts rest on, as a registry record names it. */
  default String countSource() {
    return "streamed_token_ids";
  }

  /** Tokenizes an output's text again, as support for its count. This can take a second. */
  Optional<Recount> recount(Response response);

  /** The kinds of verification that this server allows, for the receipt. */
  List<String> checks();
}
