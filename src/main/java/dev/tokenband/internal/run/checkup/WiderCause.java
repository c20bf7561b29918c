package dev.tokenband.internal.run.checkup;

import dev.tokenband.Metric;
import dev.tokenband.internal.core.stats.MetricTraits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The first regression ends a check-up, and it is often just the quietest of several figures that
 * have one cause. The plainer work that a figure holds tells whether it stands alone.
 */
enum WiderCause {
  DECODING(CheckupPart.SHORT, Metric.DECODE, "decoding in general"),
  WEAR(CheckupPart.LATE, Metric.DECODE, "decoding late in the server's life"),
  CHATTING(CheckupPart.ROUTE, Metric.DECODE, "the chat route"),
  READING(CheckupPart.PROMPT, Metric.TTFT_MS, "reading prompts");

  private final CheckupPart part;
  private final Metric metric;
  private final String words;

  WiderCause(CheckupPart part, Metric metric, String words) {
    this.part = part;
    this.metric = metric;
    this.words = words;
  }

  private CheckupFigure plain() {
    return new CheckupFigure(part, metric);
  }

  /**
   * Losses are log ratios. A plainer figure has the same fault if its own loss is nearer to the
   * finding's than to none, or is itself past {@code detect}.
   */
  static Optional<String> of(
      CheckupFigure finding, double loss, Map<CheckupFigure, Double> losses, double detect) {
    double least = Math.min(loss / 2, Math.log1p(detect));
    List<WiderCause> causes = Stream.of(values()).filter(cause -> cause.showsIn(finding)).toList();
    for (WiderCause cause : causes) {
      if (cause.plain().equals(finding) && cause != DECODING) {
        return Optional.empty();
      }
      if (losses.getOrDefault(cause.plain(), 0.0) >= least
          && (cause != WEAR || lastsFrom(finding, least, losses))
          && cause.hasCompany(finding, least, losses)) {
        return Optional.of(cause.words);
      }
    }
    return Stream.of(DECODING, READING)
        .filter(cause -> causes.contains(cause) && cause.showsInMost(finding, losses, least))
        .findFirst()
        .map(cause -> cause.words);
  }

  /** The plainer figure is one of many, and may have been lucky where most others were not. */
  private boolean showsInMost(
      CheckupFigure finding, Map<CheckupFigure, Double> losses, double least) {
    List<Double> others =
        losses.entrySet().stream()
            .filter(other -> other.getKey().part() != finding.part() && showsIn(other.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    return 2 * others.stream().filter(loss -> loss >= least).count() > Math.max(2, others.size());
  }

  /** Wear does not mend, so most of the work after the finding must show it too. */
  private static boolean lastsFrom(
      CheckupFigure finding, double least, Map<CheckupFigure, Double> losses) {
    return losses.entrySet().stream()
            .filter(
                other ->
                    other.getKey().part().compareTo(finding.part()) > 0
                        && WEAR.showsIn(other.getKey()))
            .mapToInt(other -> other.getValue() >= least ? 1 : -1)
            .sum()
        > 0;
  }

  /** One figure alone is no general fault. */
  private boolean hasCompany(
      CheckupFigure finding, double least, Map<CheckupFigure, Double> losses) {
    return !plain().equals(finding)
        || losses.entrySet().stream()
            .anyMatch(
                other ->
                    other.getKey().part() != part
                        && showsIn(other.getKey())
                        && other.getValue() >= least);
  }

  private boolean showsIn(CheckupFigure figure) {
    MetricTraits traits = MetricTraits.of(figure.metric());
    boolean holdsPrefill =
        figure.metric() == Metric.AGGREGATE_DECODE
            || figure.part() == CheckupPart.MIXED
            || traits.source() != MetricTraits.Source.DECODING;
    return !traits.is(MetricTraits.Mark.UNTIMED)
        && (this != CHATTING || figure.part().addsToAChat())
        && (this == READING ? holdsPrefill : traits.source() != MetricTraits.Source.PREFILL);
  }
}
