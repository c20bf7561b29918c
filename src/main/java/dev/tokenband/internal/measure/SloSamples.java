package dev.tokenband.internal.measure;

import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.result.Attainment;
import dev.tokenband.internal.core.stats.ShareRule;
import dev.tokenband.internal.measure.metric.SloTally;
import java.util.List;
import java.util.stream.Stream;

/** What the samples of one experiment say together about its SLO. */
public final class SloSamples {
  private SloSamples() {}

  public static Attainment attainment(Slo slo, List<Sample> samples) {
    SloTally all = new SloTally(slo);
    samples.forEach(sample -> all.addAll(sample.tally()));
    List<String> overloads =
        samples.stream().flatMap(sample -> Stream.ofNullable(sample.load().overload())).toList();
    return all.attainment(
        2 * overloads.size() > samples.size() ? overloads.get(0) : null,
        samples.stream()
            .flatMap(sample -> Stream.ofNullable(sample.load().senderLateMs()))
            .max(Double::compare)
            .orElse(null));
  }

  /** How many more samples to take: none once the verdict is clear, else at least as many again. */
  public static int stillWanted(Slo slo, List<Sample> samples) {
    Attainment seen = attainment(slo, samples);
    if (!slo.hasLimits()
        || seen.requests() == 0
        || samples.stream().anyMatch(sample -> sample.doubt() != null)
        || ShareRule.decide(seen, slo.share()) != ShareRule.Standing.OPEN) {
      return 0;
    }
    double forOnePass = (double) ShareRule.fewestRequests(slo.share()) / seen.requests();
    return (int) Math.ceil(Math.max(1, forOnePass) * samples.size());
  }
}
