package dev.tokenband.internal.core.judge;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Band;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.List;

/** Holds one file's decode rates against another's. */
public final class ToleranceJudge {
  private ToleranceJudge() {}

  public static List<Verdict> noSlower(
      List<Series> measured, List<Series> reference, double tolerance) {
    if (!(tolerance >= 0 && tolerance < 1)) {
      throw new TokenbandException(
          "The tolerance is "
              + Numbers.plain(tolerance)
              + ". Give a fraction below 1, such as 0.1 for 10%.");
    }
    List<Verdict> verdicts = new ArrayList<>();
    for (Series before : reference) {
      if (before.cell().metric() == Metric.DECODE) {
        double median = BandJudge.trusted(before.cell(), 50, reference).median().orElseThrow();
        double least = Math.floor(median * (1 - tolerance) * 100) / 100;
        Band band = Band.between(Metric.DECODE, 0, 0, least, Double.NaN);
        verdicts.add(BandJudge.judge(band, BandJudge.trusted(before.cell(), 50, measured)));
      }
    }
    return verdicts.isEmpty()
        ? List.of(Verdict.of(Outcome.VOID, "decode", "the reference has no decode rate"))
        : verdicts;
  }
}
