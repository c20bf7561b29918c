package dev.tokenband.internal.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.plan.WorkloadPlan;
import dev.tokenband.internal.core.result.Run;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.host.telemetry.Telemetry;
import dev.tokenband.internal.measure.load.OneAtATime;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The order and number of runs, on simulated timings. */
class SeriesMeasurerTest {
  private static final int TOKENS = 101;
  private static final List<Band> BAND = List.of(Band.between(Metric.DECODE, 0, 0, 31, 59));

  @TempDir Path folder;
  private final List<Run> runs = new ArrayList<>();

  /** Decodes at the given rates in turn. A negative rate is a run whose clocks disagree. */
  private record Scripted(Iterator<Integer> rates) implements InferenceClient {
    @Override
    public Prompt prompt(int tokens, int serial) {
      return Prompt.ofText("serial " + serial, tokens);
    }

    @Override
    public Response generate(Request ask, StreamObserver observer) {
      int rate = rates.next();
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

  private Series decode(Integer... rates) {
    SampleLog log =
        new SampleLog() {
          @Override
          public void ran(Run run) {
            runs.add(run);
          }
        };
    WorkloadPlan workload =
        new WorkloadPlan(List.of(512), TOKENS, 3, 0, 0, null, "{}", false, false);
    try (Telemetry telemetry = Telemetry.start(folder)) {
      ServerHandle server = new ServerHandle(null, new Scripted(List.of(rates).iterator()));
      return new SeriesMeasurer(server, telemetry, false, 0, log, Progress.SILENT)
          .measure(Traffic.ofFiller(workload, List.of(new OneAtATime()), List.of()), BAND)
          .get(0);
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
