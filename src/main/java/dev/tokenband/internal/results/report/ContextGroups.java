package dev.tokenband.internal.results.report;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.internal.core.result.Series;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Tools that send real prompts report their mean length, which differs from run to run. This takes
 * lengths that are close for one context, so that a sweep over streams is one curve.
 */
final class ContextGroups {
  /** Each context is its own group. */
  static final ContextGroups EXACT = new ContextGroups();

  private static final double CLOSE = 1.3;

  private final TreeMap<Integer, Integer> longestByShortest = new TreeMap<>();

  private ContextGroups() {}

  /** Two lengths that were measured with the same streams stay apart. */
  static ContextGroups of(List<Series> series) {
    Map<Integer, Set<Integer>> streamsByContext = new TreeMap<>();
    series.forEach(
        one ->
            streamsByContext
                .computeIfAbsent(one.cell().context(), context -> new HashSet<>())
                .add(one.cell().concurrency()));
    ContextGroups groups = new ContextGroups();
    Set<Integer> taken = new HashSet<>();
    streamsByContext.forEach(
        (context, streams) -> {
          Integer open = groups.longestByShortest.floorKey(context);
          if (open == null || context > CLOSE * open || !Collections.disjoint(taken, streams)) {
            open = context;
            taken.clear();
          }
          groups.longestByShortest.put(open, context);
          taken.addAll(streams);
        });
    return groups;
  }

  /** The shortest length of its group. */
  int groupOf(int context) {
    return requireNonNullElse(longestByShortest.floorKey(context), context);
  }

  /** Such as "4K" or "201-251". */
  String name(int group) {
    int longest = longestByShortest.getOrDefault(group, group);
    if (longest > group) {
      return group + "-" + longest;
    }
    return group > 0 && group % 1024 == 0 ? group / 1024 + "K" : String.valueOf(group);
  }
}
