package dev.tokenband.internal.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.judge.SloJudge;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.measure.load.OneAtATime;
import dev.tokenband.internal.measure.scenario.Scenario;
import dev.tokenband.internal.measure.scenario.Script;
import dev.tokenband.internal.measure.scenario.ScriptId;
import dev.tokenband.internal.server.client.InferenceClient;
import dev.tokenband.internal.server.client.Prompt;
import dev.tokenband.internal.server.client.Recount;
import dev.tokenband.internal.server.client.Request;
import dev.tokenband.internal.server.client.Response;
import dev.tokenband.internal.server.client.ResponseChecks;
import dev.tokenband.internal.server.client.ServerReport;
import dev.tokenband.internal.server.client.StreamObserver;
import dev.tokenband.internal.server.client.Verification;
import dev.tokenband.internal.server.launch.ServerHandle;
import dev.tokenband.internal.support.Hashes;
import dev.tokenband.internal.support.Progress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The order and number of runs, on simulated timings. */
class SeriesMeasurerTest {
  private static final int TOKENS = 101;
  private static final int HELD_BACK = 0;
  private static final List<Band> BAND = List.of(Band.between(Metric.DECODE, 0, 0, 31, 59));

  @TempDir Path folder;
  private final List<Run> runs = new ArrayList<>();

  /**
   * Decodes at the given rates in turn. A negative rate is a run whose clocks disagree. An answer
   * that is {@code HELD_BACK} takes the server a second, and arrives all at once after 5 s.
   */
  private record Scripted(Iterator<Integer> rates) implements InferenceClient {
    @Override
    public Prompt prompt(int tokens, int serial) {
      return Prompt.ofText("serial " + serial, tokens);
    }

    @Override
    public Response generate(Request ask, StreamObserver observer) {
      int rate = rates.next();
      if (rate == HELD_BACK) {
        ServerReport report =
            new ServerReport(null, 512, 512, null, TOKENS, 1.0, 1000.0, null, null, false, null);
        return new Response(
            0, 5_000_000_000L, 5_001_000_000L, TOKENS, 1, TOKENS, "", List.of(), report);
      }
      double ms = 1000.0 * (TOKENS - 1) / Math.abs(rate);
      long last = 1_000_000 + (long) (ms * 1e6);
      observer.tokens(1_000_000, 1);
      observer.tokens(last, TOKENS);
      ServerReport report =
          new ServerReport(
              null, 512, 512, null, TOKENS, 1.0, rate < 0 ? ms / 2 : ms, null, null, false, null);
      return new Response(0, 1_000_000, last, TOKENS, 1, TOKENS, "", List.of(), report);
    }

    @Override
    public Verification verify(Request ask, Response answer) {
      return new Verification(
          ResponseChecks.identity(ask, answer.report()),
          ResponseChecks.count(ask, answer),
          ResponseChecks.clock(ask, answer, true),
          null);
    }

    @Override
    public Optional<Recount> recount(Response answer) {
      return Optional.empty();
    }

    @Override
    public List<String> checks() {
      return List.of();
    }
  }

  /** One chat of that many turns. */
  private record Chat(int context, int turns) implements Scenario {
    @Override
    public int longestAnswer() {
      return TOKENS;
    }

    @Override
    public Script script(InferenceClient client, ScriptId id) {
      Iterator<Request> requests =
          IntStream.rangeClosed(1, turns)
              .mapToObj(
                  turn ->
                      Request.asDeployed(
                          Prompt.ofText("a", 512), TOKENS, new Request.Reuse(0, turn)))
              .iterator();
      return previous -> requests.hasNext() ? Optional.of(requests.next()) : Optional.empty();
    }
  }

  private static WorkloadPlan workload(int repeats) {
    return new WorkloadPlan(List.of(512), TOKENS, repeats, 0, 0, null, "{}", false, false);
  }

  private static Traffic filler(int repeats) {
    return Traffic.ofFiller(workload(repeats), List.of(new OneAtATime()), List.of());
  }

  private static Traffic chats(Scenario... chats) {
    return new Traffic(workload(1), List.of(chats), List.of(new OneAtATime()), List.of());
  }

  private static Series only(Metric metric, List<Series> measured) {
    return measured.stream().filter(one -> one.cell().metric() == metric).findFirst().orElseThrow();
  }

  private Series decode(Integer... rates) {
    return measure(filler(3), List.of(rates).iterator()).get(0);
  }

  private List<Series> measure(Traffic traffic, Iterator<Integer> rates) {
    SampleLog log =
        new SampleLog() {
          @Override
          public void ran(Run run) {
            runs.add(run);
          }
        };

    try (Telemetry telemetry = Telemetry.start(folder)) {
      ServerHandle server = new ServerHandle(null, new Scripted(rates));
      return new SeriesMeasurer(server, telemetry, false, 0, log, Progress.SILENT)
          .measure(traffic, BAND);
    }
  }

  @Test
  void slowRunsAreNeverRepeated() {
    assertThat(decode(20, 25, 10).samples()).containsExactly(20.0, 25.0, 10.0);
  }

  @Test
  void runsThatStraddleAnEdgeGoOnAndAllOfThemDecide() {
    Series series = decode(40, 40, 25, 25, 25, 25, 25, 40, 40);

    assertThat(series.count()).isEqualTo(9);
    assertThat(series.median()).hasValue(25);
  }

  @Test
  void aRunWhoseClocksDisagreeIsKeptButRepeatedWithoutShiftingTheOthers() {
    assertThat(decode(40, -100, 50, 40).samples()).containsExactly(40.0, 50.0, 40.0);

    assertThat(runs).extracting(Run::status).containsExactly("ok", "disturbed", "ok", "ok");
    assertThat(runs.get(1).decodeTokS()).isNull();
    assertThat(runs).extracting(Run::promptSha256).doesNotHaveDuplicates();
    assertThat(runs.get(3).promptSha256()).isEqualTo(Hashes.sha256("serial 4"));
  }

  @Test
  void repeatsAreBounded() {
    assertThat(decode(40, 40, -40, -40, -40, -40).withheld())
        .startsWith("run 6 is withheld (CLOCK-UNVERIFIED)");
  }

  @Test
  void aTurnThatIsHeldBackKeepsItsWaitsAndLosesOnlyItsPace() {
    List<Series> measured =
        measure(chats(new Chat(512, 6)), List.of(40, 40, HELD_BACK, 40, 40, 40).iterator());

    assertThat(only(Metric.TTFT_MS, measured).samples()).hasSize(6).contains(5000.0);
    assertThat(only(Metric.LATENCY_MS, measured).samples()).hasSize(6).contains(5001.0);
    assertThat(only(Metric.PREFILL, measured).samples()).hasSize(6).contains(512 / 5.0);
    assertThat(only(Metric.TPOT_MS, measured).samples()).hasSize(5).containsOnly(25.0);
  }

  @Test
  void aRunThatIsRepeatedStillCountsAgainstAnSlo() {
    Slo slo = Slo.of(500, Double.NaN, Double.NaN, 0.95);
    Iterator<Integer> everyFourthHeldBack =
        IntStream.iterate(1, i -> i + 1).map(i -> i % 4 == 0 ? HELD_BACK : 40).iterator();

    Series goodput =
        only(Metric.GOODPUT, measure(filler(3).heldTo(slo, false), everyFourthHeldBack));

    assertThat(SloJudge.judge(slo, goodput).firstLine()).startsWith("REGRESSION SLO at 512");
    assertThat(goodput.attainment().requests()).isEqualTo(runs.size());
    assertThat(goodput.attainment().overTtft()).isEqualTo(runs.size() / 4);
  }

  @Test
  void aBandDoesNotPassOnOneCellWhileAnotherHasNoFigure() {
    List<Series> measured =
        measure(chats(new Chat(512, 2), new Chat(4096, 1)), List.of(40, 40, 40).iterator());

    assertThat(BandJudge.judge(Band.between(Metric.FOLLOW_UP_TTFT_MS, 0, 0, 0, 9), measured))
        .extracting(Verdict::firstLine)
        .satisfiesExactly(
            line -> assertThat(line).startsWith("PASS").contains("at 512"),
            line -> assertThat(line).startsWith("VOID").contains("at 4096"));
    assertThat(measured).noneMatch(series -> series.cell().metric() == Metric.CACHE_HIT_RATE);
  }

  @ParameterizedTest
  @CsvSource({
    "512, 512",
    "4038, 4K",
    "4096, 4K",
    "32038, 32K",
    "32768, 32K",
    "128037, 128K",
    "131072, 128K"
  })
  void contextsHaveShortNames(int context, String name) {
    assertThat(SampleRows.shortName(context)).isEqualTo(name);
  }
}
