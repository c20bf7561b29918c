package dev.tokenband.internal.measure.requestfile;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts where a replay departs from its file, so that nothing is dropped unsaid. */
final class Departures {
  /** Each reads on from a number of rows. */
  enum Kind {
    FAILED("left out, for a request that failed (0 tokens)"),
    NO_QUESTION("left out, for lack of a user's turn"),
    OPENING_ANSWER("sent without the answer that stands before the first question"),
    DELAY("replayed without the delay before a turn"),
    SESSION("sent alone, without the history of the session_id"),
    IMAGES("sent without the images"),
    EARLY("earlier than the row before, and so due together with it");

    private final String words;

    Kind(String words) {
      this.words = words;
    }
  }

  private record Count(long rows, long firstLine) {}

  private final Map<Kind, Count> counts = new EnumMap<>(Kind.class);

  void add(Kind kind, long line) {
    counts.merge(kind, new Count(1, line), (old, one) -> new Count(old.rows + 1, old.firstLine));
  }

  List<String> inWords(String file) {
    List<String> sentences = new ArrayList<>();
    counts.forEach(
        (kind, count) ->
            sentences.add(
                "%s: %s %s %s; the first is on line %s."
                    .formatted(
                        file,
                        count.rows,
                        count.rows == 1 ? "row is" : "rows are",
                        kind.words,
                        count.firstLine)));
    return sentences;
  }
}
