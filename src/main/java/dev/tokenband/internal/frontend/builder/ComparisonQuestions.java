package dev.tokenband.internal.frontend.builder;

import dev.tokenband.Checkup;
import dev.tokenband.ExpectFasterThan;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.Metric;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.stats.MetricTraits;
import dev.tokenband.internal.core.stats.Question;
import dev.tokenband.internal.measure.Traffic;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Samples;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads what a comparison must decide about each metric. */
final class ComparisonQuestions {
  private static final double TAIL_PERCENTILE = 95;

  private final Map<Metric, Question> questions = new LinkedHashMap<>();

  private ComparisonQuestions() {}

  static Map<Metric, Question> read(Declaration declared, Traffic traffic) {
    ComparisonQuestions reader = new ComparisonQuestions();
    double usual = declared.has(Checkup.class) ? Question.CHECKUP_DETECT : Question.USUAL_DETECT;
    declared.get(ExpectNoSlowerThan.class).ifPresent(a -> reader.noSlower(a, usual, traffic));
    declared.get(ExpectFasterThan.class).ifPresent(reader::faster);
    boolean unnamed =
        declared.get(ExpectNoSlowerThan.class).filter(a -> a.metrics().length == 0).isPresent()
            || declared
                .get(ExpectFasterThan.class)
                .filter(a -> a.metrics().length == 0)
                .isPresent();
    reader.guardTheWait(traffic, unnamed && !declared.has(Checkup.class));
    return reader.questions;
  }

  /** Decoding says nothing about the wait for the first token, and a queue even improves it. */
  private void guardTheWait(Traffic traffic, boolean metricsUnnamed) {
    boolean judgesWaiting = traffic.scheduled() && questions.containsKey(Metric.LATENCY_MS);
    if (!judgesWaiting
        && (metricsUnnamed || questions.keySet().stream().anyMatch(traffic::rewardsQueueing))) {
      Question guard = Question.NO_LONG_WAIT;
      // A guard is never stricter than what it stands beside.
      double limit =
          questions.values().stream()
              .filter(each -> each.goal() == guard.goal())
              .mapToDouble(Question::size)
              .reduce(guard.size(), Math::max);
      questions.putIfAbsent(Metric.TTFT_MS, Question.noSlower(limit).covering(guard.cover()));
    }
  }

  private static List<Metric> namedOrDecode(Metric[] metrics) {
    return metrics.length == 0 ? List.of(Metric.DECODE) : List.of(metrics);
  }

  /** A figure of the process does not come from requests, so none of them can stall it. */
  private static Question about(Metric metric, Question question) {
    return MetricTraits.of(metric).fromSensor()
        ? question.covering(Question.Cover.STEADY)
        : question;
  }

  private void noSlower(ExpectNoSlowerThan expected, double usualDetect, Traffic traffic) {
    double detect = Double.isNaN(expected.detect()) ? usualDetect : expected.detect();
    double percentile = expected.percentile();
    List<Metric> metrics = namedOrDecode(expected.metrics());
    Require.that(
        !(percentile <= 0 || percentile >= 100),
        "@ExpectNoSlowerThan percentile is "
            + Numbers.plain(percentile)
            + ". Give one between 0 and 100, such as 95.");
    requireSize("@ExpectNoSlowerThan detect", detect, 1);
    Require.metrics("@ExpectNoSlowerThan", metrics);

    // A queue grows while each request's own pace stays level, so decoding alone would miss it.
    if (traffic.scheduled()) {
      askNoSlower(Metric.GOODPUT, detect, percentile);
      if (metrics.equals(List.of(Metric.DECODE))) {
        askNoSlower(
            Metric.LATENCY_MS, detect, Double.isNaN(percentile) ? TAIL_PERCENTILE : percentile);
        metrics = traffic.generates() ? metrics : List.of();
      }
    }
    metrics.forEach(metric -> askNoSlower(metric, detect, percentile));
  }

  private void askNoSlower(Metric metric, double detect, double percentile) {
    questions.put(
        metric,
        about(
            metric,
            new Question(Question.Goal.NO_SLOWER, detect, percentileOf(metric, percentile))));
  }

  private static double percentileOf(Metric metric, double percentile) {
    // These have no value for each request, so a percentile would only repeat whole samples.
    if (MetricTraits.of(metric).is(MetricTraits.Mark.COUNT)
        || MetricTraits.of(metric).fromSensor()) {
      return Double.NaN;
    }
    // The p95 of a rate is among its fastest values and hides every stall, so its p5 is taken.
    return metric.higherIsBetter() && percentile > 50 ? Samples.mirrored(percentile) : percentile;
  }

  private void faster(ExpectFasterThan expected) {
    List<Metric> metrics = namedOrDecode(expected.metrics());
    // A rate can more than double, but nothing can save more than all of its time.
    boolean onlyRates = metrics.stream().allMatch(Metric::higherIsBetter);
    requireSize("@ExpectFasterThan by", expected.by(), onlyRates ? Double.POSITIVE_INFINITY : 1);
    Require.metrics("@ExpectFasterThan", metrics);
    for (Metric metric : metrics) {
      // A proved gain of the mean also rules out its loss, but says nothing about a percentile.
      Question earlier = questions.put(metric, about(metric, Question.fasterBy(expected.by())));
      Require.that(
          earlier == null || earlier.asksForMean(),
          "@ExpectFasterThan and a percentile of @ExpectNoSlowerThan both ask about "
              + metric
              + ". Give each a test of its own.");
    }
  }

  private static void requireSize(String attribute, double size, double limit) {
    Require.that(
        size > 0 && size < limit,
        "%s is %s. Give a fraction between 0 and 1, such as 0.05 for 5%%."
            .formatted(attribute, Numbers.plain(size)));
  }
}
