package dev.tokenband.internal.core.judge;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.result.Attainment;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.ShareRule;
import dev.tokenband.internal.support.Numbers;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Puts into words how a cell's requests fared against an SLO. */
public final class SloJudge {
  private SloJudge() {}

  /** Takes a series of goodput. An SLO with no limits asks only that every request is served. */
  public static Verdict judge(Slo slo, Series goodput) {
    String subject = (slo.hasLimits() ? "SLO" : "arrivals") + goodput.cell().where();
    Attainment seen = goodput.attainment();
    if (seen == null || seen.requests() == 0) {
      return Verdict.of(
          Outcome.VOID,
          subject,
          requireNonNullElse(goodput.withheld(), "no request was counted. Raise windowSeconds"));
    }
    String overload = seen.overload() == null ? "" : "overloaded (" + seen.overload() + "); ";
    Verdict verdict =
        slo.hasLimits()
            ? againstLimits(slo, seen, subject, overload)
            : Verdict.of(
                seen.lost() == 0 && overload.isEmpty() ? Outcome.PASS : Outcome.REGRESSION,
                subject,
                overload + seen.met() + " of " + seen.requests() + " requests ended well");
    return verdict
        .followedBy(
            Stream.ofNullable(seen.firstLoss()).map("The first that was lost: "::concat).toList())
        .followedBy(Stream.ofNullable(goodput.caveat()).toList());
  }

  private static Verdict againstLimits(Slo slo, Attainment seen, String subject, String overload) {
    String figures =
        "%s%s of %s requests met %s, expected at least %s%%%s"
            .formatted(
                overload,
                Numbers.percent(seen.share(), 1),
                seen.requests(),
                slo.limits(),
                Numbers.plain(Math.round(slo.share() * 1e6) / 1e4),
                causes(seen));
    return switch (ShareRule.decide(seen, slo.share())) {
      case HELD -> Verdict.of(Outcome.PASS, subject, figures);
      case MISSED -> Verdict.of(Outcome.REGRESSION, subject, figures);
      case OPEN ->
          Verdict.of(Outcome.VOID, subject, "too close to tell: " + figures)
              .followedBy(
                  List.of(
                      "They are worth %s independent requests, so the share may lie between %s and %s. Raise windowSeconds or repeats."
                          .formatted(
                              Math.round(seen.independentRequests()),
                              Numbers.percent(ShareRule.atLeast(seen), 1),
                              Numbers.percent(ShareRule.atMost(seen), 1))));
    };
  }

  private static String causes(Attainment seen) {
    String causes =
        Stream.of(
                Map.entry(" over TTFT", seen.overTtft()),
                Map.entry(" over TPOT", seen.overTpot()),
                Map.entry(" over latency", seen.overLatency()),
                Map.entry(" failed or timed out", seen.lost()))
            .filter(cause -> cause.getValue() > 0)
            .map(cause -> cause.getValue() + cause.getKey())
            .collect(joining(", "));
    return causes.isEmpty() ? "" : " (" + causes + ")";
  }

  /** A search passes if any rate held. A band on the capacity asks for more. */
  public static Verdict judgeCapacity(Slo slo, Series capacity) {
    String subject = "SLO" + capacity.cell().where();
    if (capacity.withheld() != null) {
      return Verdict.of(Outcome.VOID, subject, capacity.withheld());
    }
    double held = capacity.median().orElseThrow();
    return Verdict.of(
        held > 0 ? Outcome.PASS : Outcome.REGRESSION,
        subject,
        "%s met %s; %s"
            .formatted(
                held > 0 ? Numbers.plain(held) + " requests/s" : "no rate",
                slo.limits(),
                capacity.caveat()));
  }
}
