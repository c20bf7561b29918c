package dev.tokenband.internal.results.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tokenband.Fence;
import dev.tokenband.Metric;
import dev.tokenband.Receipt;
import dev.tokenband.Results;
import dev.tokenband.TokenbandAssertions;
import dev.tokenband.internal.core.judge.BandJudge;
import dev.tokenband.internal.core.judge.FenceJudge;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Cell;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.results.receipt.VoidedPoints;
import dev.tokenband.internal.results.write.RegistryRecord;
import dev.tokenband.testing.ReceiptBuilder;
import dev.tokenband.testing.SampleReceipts;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VoidedPointsTest {
  @TempDir Path folder;

  private Receipt saved(ReceiptBuilder receipt) {
    return Results.read(SampleReceipts.write(receipt.build(), folder));
  }

  private static ReceiptBuilder judged(ReceiptBuilder receipt, Band band) {
    BandJudge.judge(band, receipt.build().series()).forEach(receipt::verdict);
    return receipt;
  }

  private static Band band(double percentile, int context, int streams, double ceiling) {
    return new Band(Metric.DECODE, percentile, context, streams, 1, 2, 3, ceiling, true);
  }

  @Test
  void aRateAboveItsCeilingPassesNoLaterGate() {
    Receipt receipt = saved(judged(SampleReceipts.pass(), band(50, 512, 0, 50)));

    assertThatThrownBy(() -> TokenbandAssertions.assertThat(receipt).decodeAt(512))
        .hasMessageStartingWith("VOID")
        .hasMessageContaining("above the ceiling of 50");
    assertThat(receipt.median(Metric.DECODE, 4096)).hasValue(44.2);
  }

  @Test
  void anImpossibleFigureAtOneArrivalRateLeavesTheOthers() {
    Cell possible = new Cell(Metric.DECODE, 512, 0, 2.0);
    Cell impossible = new Cell(Metric.DECODE, 512, 0, 4.0);
    ReceiptBuilder receipt =
        new ReceiptBuilder("arrives")
            .series(Series.of(possible, List.of(40.0)))
            .series(Series.of(impossible, List.of(60.0)));

    assertThat(VoidedPoints.withhold(judged(receipt, band(50, 512, 0, 50)).build()))
        .filteredOn(series -> series.withheld() != null)
        .extracting(Series::cell)
        .containsExactly(impossible);
  }

  @Test
  void aFenceThatWasRequiredAndMissedVoidsEveryFigure() {
    Verdict missed = FenceJudge.judge(Fence.QUIET, List.of(), Map.of("quiet", "a build ran"));
    Receipt receipt = saved(SampleReceipts.pass().verdict(missed));

    assertThat(receipt.median(Metric.PREFILL, 512)).isEmpty();
    assertThatThrownBy(() -> TokenbandAssertions.assertThat(receipt).decodeAt(4096))
        .hasMessageContaining("a build ran");
  }

  @Test
  void tooFewSamplesForOnePercentileLeaveTheMedian() {
    Receipt receipt = saved(judged(SampleReceipts.pass(), band(99, 512, 0, 127.8)));

    assertThat(receipt.median(Metric.DECODE, 512)).hasValue(51.3);
  }

  @Test
  void aVoidedWindowIsNotPublishedAsValidated() {
    TestReceipt receipt = judged(SampleReceipts.concurrency(), band(50, 512, 1, 50)).build();

    assertThat(RegistryRecord.of(receipt).path("rows").findValuesAsText("status"))
        .containsExactly("withheld", "validated", "validated", "validated");
  }
}
