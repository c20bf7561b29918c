package dev.tokenband.internal.core.judge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tokenband.internal.core.plan.Slo;
import dev.tokenband.internal.core.result.Attainment;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.Series;
import dev.tokenband.internal.core.result.Verdict;
import dev.tokenband.internal.core.stats.ShareRule;
import dev.tokenband.internal.support.Numbers;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts into words how a cell's requests fared against an SLO. */
public final class SloJudge {
  /**
   * Answers under a tenth of their limit are usual where that is generous, but not where they are
   * also this short.
   */
  private static final int SHORT_ANSWER = 16;

  private static final String FIRST_LOSS = "The first that was lost: ";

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
    return (verdict.passed() ? otherWork(subject, seen).orElse(verdict) : verdict)
        .followedBy(Stream.ofNullable(seen.firstLoss()).map(FIRST_LOSS::concat).toList())
        .followedBy(Stream.ofNullable(goodput.caveat()).toList());
  }

  private static Optional<Verdict> otherWork(String subject, Attainment seen) {
    Double answered = seen.answerTokens();
    Double asked = seen.askedTokens();
    return answered == null || asked == null || answered >= Math.min(SHORT_ANSWER, asked / 10)
        ? Optional.empty()
        : Optional.of(
            Verdict.of(
                Outcome.VOID,
                subject,
                "the answers ended after %s of %s tokens on average, which is not the declared work. Look at the model and its stop words; if such answers are meant, ask for fewer tokens"
                    .formatted(Numbers.fixed(answered, 1), Math.round(asked))));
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
                causes(seen)
                    + (seen.answerTokens() == null
                        ? ""
                        : "; answers had "
                            + Numbers.count(Math.round(seen.answerTokens()), "token")));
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
  public static Verdict judgeCapacity(Slo slo, Series capacity, List<Series> measured) {
    String subject = "SLO" + capacity.cell().where();
    if (capacity.withheld() != null) {
      return Verdict.of(Outcome.VOID, subject, capacity.withheld());
    }
    double held = capacity.median().orElseThrow();
    List<Attainment> fromHeld =
        measured.stream()
            .filter(
                series ->
                    series.cell().context() == capacity.cell().context()
                        && requireNonNullElse(series.cell().rate(), -1.0) >= held)
            .sorted(Comparator.comparing(series -> requireNonNull(series.cell().rate())))
            .flatMap(series -> Stream.ofNullable(series.attainment()))
            .toList();
    Optional<Attainment> missed =
        fromHeld.stream()
            .filter(seen -> ShareRule.decide(seen, slo.share()) == ShareRule.Standing.MISSED)
            .findFirst();
    boolean mostlyLost =
        missed.filter(seen -> 2 * seen.lost() > seen.requests() - seen.met()).isPresent();
    Verdict verdict =
        Verdict.of(
                held > 0 ? Outcome.PASS : Outcome.REGRESSION,
                subject,
                "%s; %s%s"
                    .formatted(
                        held > 0
                            ? Numbers.plain(held) + " requests/s met " + slo.limits()
                            : mostlyLost
                                ? "requests were lost at every rate"
                                : "no rate met " + slo.limits(),
                        capacity.caveat(),
                        missed.map(SloJudge::causes).orElse("")))
            .followedBy(
                missed.map(Attainment::firstLoss).map(FIRST_LOSS::concat).stream().toList());
    return fromHeld.stream()
        .findFirst()
        .filter(seen -> held > 0)
        .flatMap(seen -> otherWork(subject, seen))
        .orElse(verdict);
  }
}
