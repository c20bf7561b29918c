package dev.tokenband.internal.measure.scenario;

import dev.tokenband.internal.measure.requestfile.RequestFile;
import dev.tokenband.internal.measure.requestfile.Row;
import dev.tokenband.internal.measure.requestfile.RowReader;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.launch.ServerNeeds;
import dev.tokenband.internal.support.TokenbandException;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a user's file, from the top, and again where a load needs more. Every pass opens its
 * prompts with a new mark: rows share prefixes as in the file, but never with an earlier pass.
 */
public final class FileReplay implements Scenario {
  // The warm-up sends filler of the longest prompt's length, which must hold a template.
  private static final int SHORTEST_WARM_UP = 64;

  /** A fair sample of some dozen rows seldom falls below this share of the file's mean. */
  private static final double LIGHTEST_SHARE = 2.0 / 3;

  private final RequestFile file;
  private final AtomicInteger passes;
  private final LongSummaryStatistics sent = new LongSummaryStatistics();
  private @Nullable Pass pass;

  private record Pass(RowReader reader, String mark, TracePrompts traces) {}

  public FileReplay(RequestFile file) {
    this(file, new AtomicInteger());
  }

  private FileReplay(RequestFile file, AtomicInteger passes) {
    this.file = file;
    this.passes = passes;
  }

  @Override
  public boolean wasRepeated() {
    return passes.get() > 1;
  }

  @Override
  public Optional<String> lighterThanTheWhole() {
    double whole = (double) file.tokens() / file.rows();
    return sent.getCount() == 0
            || sent.getCount() >= file.rows()
            || sent.getAverage() >= LIGHTEST_SHARE * whole
        ? Optional.empty()
        : Optional.of(
            "a window reaches only the first %s of the %s rows, which have %s tokens on average against the file's %s; shuffle the file, or raise windowSeconds"
                .formatted(
                    sent.getCount(),
                    file.rows(),
                    Math.round(sent.getAverage()),
                    Math.round(whole)));
  }

  /** The mean length of the prompts. */
  @Override
  public int context() {
    return (int) Math.max(1, Math.round((double) file.inputTokens() / file.requests()));
  }

  /** The longest prompt and the longest answer may stand in different rows. */
  @Override
  public int longestPrompt() {
    return Math.max(SHORTEST_WARM_UP, file.leastContext() - longestAnswer());
  }

  @Override
  public int longestAnswer() {
    return file.longestAnswer();
  }

  @Override
  public ServerNeeds.Room room() {
    return new ServerNeeds.Room(
        Math.max(0, file.ampleContext() - file.leastContext()),
        file.longestRow(),
        "Shorten or remove that row, lower @Requests scale for a trace");
  }

  @Override
  public int scriptsPerSample() {
    return file.rows();
  }

  @Override
  public Optional<Duration> recordedSpan() {
    return file.span();
  }

  @Override
  public List<String> warnings() {
    return file.departures();
  }

  @Override
  public Scenario forSample() {
    return new FileReplay(file, passes);
  }

  @Override
  public Script script(InferenceClient client, ScriptId id) {
    if (pass == null || id.index() % file.rows() == 0) {
      endSample();
      passes.incrementAndGet();
      pass = new Pass(file.open(), client.mark(id.serial()), new TracePrompts(file.blockTokens()));
    }
    Row row =
        pass.reader
            .next()
            .orElseThrow(
                () ->
                    new TokenbandException(
                        "The request file became shorter while the test ran. Replay a copy of it."));
    sent.accept(file.tokensOf(row));
    String place = pass.reader.place(row.line());
    Row.Lengths lengths = row.lengths();
    Script script =
        lengths == null
            ? new RecordedTurns(file, row.turns(), pass.mark, place)
            : Script.of(
                pass.traces.request(client, lengths, pass.mark, id.serial()).withOrigin(place));
    return new Timed(script, Optional.ofNullable(row.time()));
  }

  @Override
  public void endSample() {
    if (pass != null) {
      pass.reader.close();
    }
  }

  private record Timed(Script script, Optional<Duration> arrival) implements Script {
    @Override
    public Optional<Request> next(@Nullable Response previous) {
      return script.next(previous);
    }
  }
}
