package dev.tokenband.internal.measure;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.host.telemetry.Span;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Recount;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes single runs on one server: timed, metered, verified and logged. */
public final class TimedRuns {
  public static final String DECODE = "decode";
  public static final String PREFILL = "prefill";
  public static final String WARMUP = "warmup";
  public static final String OK = "ok";
  public static final String DISTURBED = "disturbed";
  private static final int MOST_REPEATS = 3;

  private final InferenceClient client;
  private final Telemetry telemetry;
  private final boolean mustBeQuiet;
  private final RunLog log;
  private final Progress progress;
  private int number;
  // Counts down, so that warm-ups and repeated runs never shift the other runs' prompts.
  private int spareSerial;

  /**
   * One run that counts.
   *
   * @param gapsMs the times between its chunks
   */
  public record Taken(Run run, Prompt prompt, List<Double> gapsMs, @Nullable String caveat) {}

  /** Under {@code mustBeQuiet}, a run that other load disturbed is repeated. */
  public TimedRuns(
      InferenceClient client,
      Telemetry telemetry,
      boolean mustBeQuiet,
      int earlierRuns,
      RunLog log,
      Progress progress) {
    number = earlierRuns;
    this.client = client;
    this.telemetry = telemetry;
    this.mustBeQuiet = mustBeQuiet;
    this.log = log;
    this.progress = progress;
  }

  /** A prompt that no other run has. */
  public Request spare(int context, int tokens) {
    return new Request(client.prompt(context, --spareSerial), tokens, false);
  }

  public Request fresh(int context, int serial, int tokens) {
    return new Request(client.prompt(context, serial), tokens, false);
  }

  public void warmUp(int context, int tokens) {
    Request ask = spare(context, tokens);
    Response answer = client.generate(ask, StreamObserver.NONE);
    log.raw(RawRow.of(0, WARMUP, context, ask, answer, client.verify(ask, answer)));
  }

  /**
   * Takes a run, and repeats it a few times on evidence of a disturbance: other load, or clocks
   * that disagree, as they do when this JVM is held up. Its speed is never such evidence.
   */
  public Taken take(String kind, int context, int repeat, Request first) {
    Request ask = first;
    for (int attempt = 0; ; attempt++) {
      Taken taken = once(kind, context, repeat, ask, attempt < MOST_REPEATS);
      log.ran(taken.run());
      if (!taken.run().status().equals(DISTURBED)) {
        return taken;
      }
      progress.say("Repeating run " + number + ": " + taken.run().disturbance());
      ask = ask.cached() ? ask : spare(context, ask.tokens());
    }
  }

  private Taken once(String kind, int context, int repeat, Request ask, boolean mayRepeat) {
    Span span = telemetry.begin("run " + ++number);
    RunObserver observer = new RunObserver(span, ask.tokens(), progress);
    Response answer = client.generate(ask, observer);
    Span.Result metered = span.end();
    Verification checked = verify(kind, ask, answer);
    log.raw(RawRow.of(number, kind, context, ask, answer, checked));

    boolean onlyClockInDoubt =
        checked.identityDoubt() == null
            && checked.countDoubt() == null
            && checked.clockDoubt() != null;
    Optional<String> withheld = checked.withheld();
    boolean disturbed =
        onlyClockInDoubt || (mustBeQuiet && withheld.isEmpty() && metered.disturbance() != null);
    boolean decoded = withheld.isEmpty() && kind.equals(DECODE);
    boolean prefilled = withheld.isEmpty() && !ask.cached();
    Double rate = decoded ? answer.decodeRate().orElseThrow() : null;
    Optional<Recount> recount = kind.equals(DECODE) ? client.recount(answer) : Optional.empty();
    ServerReport report = answer.report();
    int promptTokens = requireNonNullElse(report.promptTokens(), ask.prompt().tokens());
    Run run =
        new Run(
            number,
            repeat,
            kind,
            shortName(context),
            context,
            promptTokens,
            ask.prompt().sha256(),
            requireNonNullElse(checked.identityDoubt(), OK),
            disturbed && mayRepeat ? DISTURBED : withheld.isEmpty() ? OK : "withheld",
            withheld.orElse(rate == null ? "not measured" : Numbers.fixed(rate, 2) + " tok/s"),
            rate,
            prefilled ? promptTokens * 1000.0 / answer.ttftMs() : null,
            prefilled ? answer.ttftMs() : null,
            requireNonNullElse(report.outputTokens(), answer.lastTokens()),
            recount.map(Recount::tokens).orElse(null),
            recount.map(Recount::by).orElse(null),
            report.prefillMs(),
            report.decodeMs(),
            report.draftTokens(),
            report.draftAccepted(),
            metered.startedS(),
            metered.firstTokenS(),
            metered.endedS(),
            metered.usage(),
            onlyClockInDoubt ? checked.clockDoubt() : metered.disturbance());
    return new Taken(run, ask.prompt(), observer.gapsMs(), checked.caveat());
  }

  private Verification verify(String kind, Request ask, Response answer) {
    // Some models cannot resume from a cached prompt. That costs time, but spoils no decode rate.
    boolean evaluatedWhole =
        Objects.equals(answer.report().evaluatedTokens(), ask.prompt().tokens());
    Verification checked =
        client.verify(
            evaluatedWhole ? new Request(ask.prompt(), ask.tokens(), false) : ask, answer);
    return checked.withheld().isEmpty() && kind.equals(DECODE) && answer.decodeRate().isEmpty()
        ? new Verification(
            null,
            null,
            "all tokens arrived at once; ask for more with @Workload tokens",
            checked.caveat())
        : checked;
  }

  /** 4038 and 4096 are both 4K; 128037 and 131072 are both 128K. */
  static String shortName(int context) {
    if (context < 1000) {
      return String.valueOf(context);
    }
    return (context % 1024 == 0 ? context / 1024 : Math.round(context / 1000.0)) + "K";
  }
}
