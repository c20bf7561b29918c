package dev.tokenband.internal.measure.requestfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** A request file that was read once to its end, so that every fault is known before the start. */
public final class RequestFile {
  // What a chat template may add, to a prompt and to each of its messages.
  private static final int TEMPLATE_OPENING_TOKENS = 256;
  private static final int TEMPLATE_TOKENS_PER_MESSAGE = 16;
  private static final int SMALLEST_BLOCK = 4;

  private final Path path;
  private final double scale;
  private final int usualAnswer;
  private final MessageDigest digest = Hashes.newDigest();
  private final String sha256;
  private final List<String> departures;
  private int rows;
  private long requests;
  private long inputTokens;
  private long tokens;

  private int longestAnswer;
  private long leastContext;
  private long ampleContext;
  private String longestRow = "";
  private boolean timed = true;
  private Duration span = Duration.ZERO;

  /**
   * @param limit how many rows to take from the top, or 0 for all
   * @param scale multiplies a trace's lengths and blocks
   * @param usualAnswer the length of an answer where the file gives none
   */
  public RequestFile(Path path, int limit, double scale, int usualAnswer) {
    this.path = path;
    this.scale = scale;
    this.usualAnswer = usualAnswer;
    Require.that(limit >= 0, "@Requests limit is " + limit + ". Give 1 or more, or leave it out.");
    Require.that(
        scale > 0 && scale <= 1,
        "@Requests scale is " + Numbers.plain(scale) + ". Give a fraction above 0, up to 1.");
    Require.that(
        Files.isRegularFile(path) || !Files.exists(path),
        UserPaths.shown(path) + " is no plain file, and each run reads it anew. Name a file.");
    try (RowReader reader = open()) {
      while (limit == 0 || rows < limit) {
        Optional<Row> row = reader.next();
        if (row.isEmpty()) {
          break;
        }
        add(row.get(), reader);
      }
      departures = reader.departures();
    }
    Require.that(
        rows > 0,
        UserPaths.shown(path)
            + " holds no request. "
            + departures.stream().map(sentence -> sentence + " ").collect(joining())
            + RowReader.LAYOUTS);
    sha256 = HexFormat.of().formatHex(digest.digest());
  }

  private void add(Row row, RowReader reader) {
    rows++;
    tokens += tokensOf(row);
    timed &= row.time() != null;
    span = requireNonNullElse(row.time(), span);
    // Of the content, so that saving the file another way keeps its baseline.
    digest.update(
        Json.line(Arrays.asList(String.valueOf(row.time()), row.turns(), row.lengths()))
            .getBytes(UTF_8));
    long least = 0;
    long likely = 0;
    long ample = TEMPLATE_OPENING_TOKENS;
    Row.Lengths lengths = row.lengths();
    if (lengths != null) {
      if (!lengths.blocks().isEmpty() && blockTokens() < SMALLEST_BLOCK) {
        throw new TokenbandException(
            "@Requests scale %s shrinks this trace's blocks to under 4 tokens, too few to tell them apart. Give 0.008 or more."
                .formatted(Numbers.plain(scale)));
      }
      count(lengths.input(), lengths.output());
      least = (long) lengths.input() + lengths.output();
      ample += least + lengths.input() / 4;
    } else if (scale != 1) {
      throw new TokenbandException(
          reader.place(row.line())
              + " holds text, and @Requests scale shrinks only a trace of lengths. Leave scale out.");
    }
    for (Row.Turn turn : row.turns()) {
      int answer = answerTokens(turn);
      count(likely + turn.likelyTokens(), answer);
      likely += turn.likelyTokens() + answer;
      least += turn.leastTokens() + answer;
      // Tools and their calls are part of the prompt. Little text has under two bytes a token.
      ample +=
          2L * (Row.Turn.likelyTokens(Json.line(turn)) + answer)
              + (turn.messages().size() + 1L) * TEMPLATE_TOKENS_PER_MESSAGE;
    }
    ampleContext = Math.max(ampleContext, ample);
    if (least > leastContext) {
      leastContext = least;
      longestRow = reader.place(row.line());
    }
  }

  private void count(long input, int output) {
    requests++;
    inputTokens += input;

    longestAnswer = Math.max(longestAnswer, output);
  }

  /** The caller closes it. It goes on past the limit. */
  public RowReader open() {
    return new RowReader(path, scale);
  }

  /** A row's prompts and answers: as a trace gives them, or estimated from the text. */
  public long tokensOf(Row row) {
    Row.Lengths lengths = row.lengths();
    return lengths != null
        ? (long) lengths.input() + lengths.output()
        : row.turns().stream()
            .mapToLong(turn -> (long) turn.likelyTokens() + answerTokens(turn))
            .sum();
  }

  /** The sum of {@link #tokensOf} over its rows. */
  public long tokens() {
    return tokens;
  }

  public int answerTokens(Row.Turn turn) {
    return turn.tokens() > 0 ? turn.tokens() : usualAnswer;
  }

  /** The length of a trace's block, after scaling. */
  public double blockTokens() {
    return Row.Lengths.BLOCK_TOKENS * scale;
  }

  public int rows() {
    return rows;
  }

  public long requests() {
    return requests;
  }

  /** Of all requests: as a trace gives them, or estimated from the text. */
  public long inputTokens() {
    return inputTokens;
  }

  public int longestAnswer() {
    return longestAnswer;
  }

  /** What {@link #longestRow} needs at the least, with its answers. */
  public int leastContext() {
    return (int) Math.min(leastContext, 1 << 28);
  }

  /** A context that holds every row with any common tokenizer and template. */
  public int ampleContext() {
    return (int) Math.min(ampleContext, 1 << 29);
  }

  /** Such as "Line 7 of chats.jsonl". */
  public String longestRow() {
    return longestRow;
  }

  /** From the first row's time to the last one's. Empty unless every row has a time. */
  public Optional<Duration> span() {
    return timed ? Optional.of(span) : Optional.empty();
  }

  /** Sentences on where a replay departs from the file. */
  public List<String> departures() {
    return departures;
  }

  public String sha256() {
    return sha256;
  }
}
