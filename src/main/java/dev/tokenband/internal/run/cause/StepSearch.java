package dev.tokenband.internal.run.cause;

import dev.tokenband.internal.core.stats.Gap;
import dev.tokenband.internal.core.stats.Levels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the cost steps up along a line of set-ups. The measured ones cut the line into spans,
 * whose gaps add up to the whole loss. It always works on the span with the largest gap, so a wrong
 * turn corrects itself, and a second step is found like the first.
 */
final class StepSearch<V> {
  /** A wrong turn costs only loads, but a wrong culprit costs trust. */
  private static final double RISK_OF_A_TURN = 0.025;

  private static final double RISK_OF_A_CULPRIT = 0.0005;
  private static final int FEWEST_FRESH_STARTS = 3;
  private static final int MOST_STARTS = 20;
  private static final int MOST_FAILURES_IN_A_ROW = 24;

  /** Noise that needs more than this for one step seldom gives way to more. */
  private static final int MOST_STARTS_FOR_A_STEP = 250;

  private final Levels<V> levels;
  private final Predicate<V> start;
  private final double limit;
  private final Set<V> unusable = new HashSet<>();
  private final Map<List<V>, Gap> confirmed = new HashMap<>();
  private int failuresInARow;
  private int startsSinceAStep;

  /**
   * @param start adds one start of a set-up to the levels, or returns false if it gives no figure
   * @param limit the loss that the test cares about, as a logarithm
   */
  StepSearch(Levels<V> levels, Predicate<V> start, double limit) {
    this.levels = levels;
    this.start = start;
    this.limit = limit;
  }

  /** Two places in the line, with the gap between them. All places in between gave no figure. */
  record Step(int before, int after, Gap gap) {}

  /**
   * @param steps confirmed on fresh starts, in the order of the line
   * @param open a span that may hold a step, but that noise or failing starts kept from being
   *     searched
   */
  record Found(List<Step> steps, @Nullable Span open) {}

  record Span(int low, int high) {}

  /** {@code loss} is what the steps are to explain. */
  Found find(List<V> line, Gap loss) {
    startsSinceAStep = 0;
    double least = leastStep(loss);
    NavigableSet<Integer> cuts = new TreeSet<>();
    Set<Span> closed = new HashSet<>();
    List<Step> steps = new ArrayList<>();
    Span open = null;
    Gap rest = loss;
    while (true) {
      List<Span> spans = spans(line, cuts, closed);
      Span gain =
          rest.mean() <= -least && rest.high(RISK_OF_A_TURN) < 0 && failuresInARow == 0
              ? largestGain(line, spans, least).orElse(null)
              : null;
      if (gain != null) {
        // The steps exceed the loss, so a gain came too. It can hide a further step.
        OptionalInt within = middle(line, gain);
        if (within.isPresent()) {
          cuts.add(within.getAsInt());
          measure(line.get(within.getAsInt()));
        } else {
          closed.add(gain);
          rest = rest.minus(across(line, gain));
        }
        continue;
      }
      boolean more = steps.isEmpty() || (rest.mean() >= least && rest.low(RISK_OF_A_TURN) > 0);
      Span span =
          likeliest(line, spans, least, more ? rest.mean() : Double.POSITIVE_INFINITY).orElse(null);
      if (span == null) {
        break;
      }
      V low = line.get(span.low);
      V high = line.get(span.high);
      OptionalInt middle = middle(line, span);
      if (failuresInARow >= MOST_FAILURES_IN_A_ROW || startsSinceAStep >= MOST_STARTS_FOR_A_STEP) {
        return found(steps, span);
      } else if (!isSurelyAStep(low, high, least)) {
        if (!measureTheLesser(low, high)) {
          closed.add(span);
          open = open == null ? span : open;
        }
      } else if (middle.isPresent()) {
        cuts.add(middle.getAsInt());
        measure(line.get(middle.getAsInt()));
      } else {
        Gap gap = onFreshStarts(low, high, least).orElse(null);
        if (gap != null && isCulprit(gap, least)) {
          closed.add(span);
          steps.add(new Step(span.low, span.high, gap));
          startsSinceAStep = 0;
          rest = rest.minus(gap);
        } else if (gap != null && gap.mean() >= least) {
          closed.add(span);
          open = open == null ? span : open;
        }
      }
    }
    return found(steps, open == null && steps.isEmpty() ? unreached(line, cuts) : open);
  }

  private static Found found(List<Step> steps, @Nullable Span open) {
    return new Found(steps.stream().sorted(Comparator.comparingInt(Step::before)).toList(), open);
  }

  /** Smaller steps matter neither to the test nor to the loss. */
  double leastStep(Gap loss) {
    return Math.min(loss.mean() / 2, Math.max(limit / 2, loss.mean() / 10));
  }

  private List<Span> spans(List<V> line, NavigableSet<Integer> cuts, Set<Span> closed) {
    cuts.removeIf(place -> unusable.contains(line.get(place)));
    int[] usable = usable(line, 0, line.size()).toArray();
    if (usable.length > 0) {
      cuts.addAll(List.of(usable[0], usable[usable.length - 1]));
    }
    List<Integer> places = List.copyOf(cuts);
    return IntStream.range(1, places.size())
        .mapToObj(i -> new Span(places.get(i - 1), places.get(i)))
        .filter(span -> !closed.contains(span))
        .toList();
  }

  /** Where an end of the line gave no figure, the step may lie beyond the others. */
  private @Nullable Span unreached(List<V> line, NavigableSet<Integer> cuts) {
    int last = line.size() - 1;
    if (cuts.contains(0) && cuts.contains(last)) {
      return null;
    }
    return cuts.isEmpty()
        ? new Span(0, last)
        : cuts.contains(0) ? new Span(cuts.last(), last) : new Span(0, cuts.first());
  }

  private IntStream usable(List<V> line, int from, int to) {
    return IntStream.range(from, to).filter(place -> !unusable.contains(line.get(place)));
  }

  /** Of the spans that seem to hold a step, or whose noise could hide all the rest. */
  private Optional<Span> likeliest(List<V> line, List<Span> spans, double least, double rest) {
    Map<Span, Gap> gaps = new LinkedHashMap<>();
    for (Span span : spans) {
      V low = line.get(span.low);
      V high = line.get(span.high);
      if (!levels.has(low) || !levels.has(high)) {
        return Optional.of(span);
      }
      gaps.put(span, across(line, span));
    }
    return gaps.entrySet().stream()
        .filter(
            each -> each.getValue().mean() >= least || each.getValue().high(RISK_OF_A_TURN) > rest)
        .max(Comparator.comparingDouble(each -> each.getValue().mean()))
        .map(Map.Entry::getKey)
        // Between an old figure and a fresh one, the machine's drift can hide it too.
        .or(
            () ->
                spans.stream()
                    .filter(
                        span ->
                            Double.isFinite(rest)
                                && (levels.starts(line.get(span.low)) == 0)
                                    != (levels.starts(line.get(span.high)) == 0))
                    .findFirst());
  }

  private Optional<Span> largestGain(List<V> line, List<Span> spans, double least) {
    return spans.stream()
        .filter(span -> levels.has(line.get(span.low)) && levels.has(line.get(span.high)))
        .min(Comparator.comparingDouble(span -> across(line, span).mean()))
        .filter(span -> across(line, span).mean() <= -least);
  }

  private Gap across(List<V> line, Span span) {
    return levels.between(line.get(span.low), line.get(span.high));
  }

  private boolean isSurelyAStep(V low, V high, double least) {
    if (levels.starts(low) == 0 || levels.starts(high) == 0) {
      return false;
    }
    Gap gap = levels.between(low, high);
    return gap.mean() >= least && gap.low(RISK_OF_A_TURN) > 0;
  }

  /**
   * The place that is farthest from both ends and from all that failed, since broken builds come in
   * runs.
   */
  private OptionalInt middle(List<V> line, Span span) {
    OptionalInt best = OptionalInt.empty();
    int widest = 1;
    int from = span.low;
    for (int to = from + 1; to <= span.high; to++) {
      if (to == span.high || unusable.contains(line.get(to))) {
        if (to - from > widest) {
          widest = to - from;
          best = OptionalInt.of((from + to) / 2);
        }
        from = to;
      }
    }
    return best;
  }

  /** Returns false if both have had all the starts that are worth it. */
  private boolean measureTheLesser(V one, V other) {
    V lesser = levels.starts(one) <= levels.starts(other) ? one : other;
    if (levels.starts(lesser) >= MOST_STARTS) {
      return false;
    }
    measure(lesser);
    return true;
  }

  private void measure(V setup) {
    startsSinceAStep++;
    if (start.test(setup)) {
      failuresInARow = 0;
    } else {
      failuresInARow++;
      unusable.add(setup);
    }
  }

  /**
   * The gap from starts in the order A B B A A B. The earlier ones led here, and so overstate it.
   * Empty if either gives no figure.
   */
  Optional<Gap> onFreshStarts(V before, V after, double least) {
    Gap known = confirmed.get(List.of(before, after));
    if (known != null) {
      return Optional.of(known);
    }
    levels.outdate();
    for (int turn = 0; !unusable.contains(before) && !unusable.contains(after); turn++) {
      int starts = Math.min(levels.starts(before), levels.starts(after));
      if (starts >= FEWEST_FRESH_STARTS && turn % 2 == 0) {
        Gap gap = levels.between(before, after);
        if (isCulprit(gap, least)) {
          confirmed.put(List.of(before, after), gap);
        }
        if (isCulprit(gap, least) || gap.mean() < least || starts >= MOST_STARTS) {
          return Optional.of(gap);
        }
      }
      measure((turn + 1) / 2 % 2 == 0 ? before : after);
    }
    return Optional.empty();
  }

  static boolean isCulprit(Gap gap, double least) {
    return gap.mean() >= least && gap.low(RISK_OF_A_CULPRIT) > 0;
  }

  /**
   * Whether the gap between the two is nearer to {@code size} than to none. False if either gives
   * no figure.
   */
  boolean carries(V before, V after, double size) {
    while (!unusable.contains(before) && !unusable.contains(after)) {
      if (levels.starts(before) > 0 && levels.starts(after) > 0) {
        Gap gap = levels.between(before, after);
        if (gap.mean() >= size / 2
            ? gap.low(RISK_OF_A_TURN) > 0
            : gap.high(RISK_OF_A_TURN) < size) {
          return gap.mean() >= size / 2;
        }
      }
      if (!measureTheLesser(before, after)) {
        return levels.between(before, after).mean() >= size / 2;
      }
    }
    return false;
  }
}
