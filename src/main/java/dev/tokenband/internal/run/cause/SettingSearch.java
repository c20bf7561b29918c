package dev.tokenband.internal.run.cause;

import dev.tokenband.internal.core.stats.Gap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the least set of settings that carries a loss. Taking them on one by one gives a line of
 * set-ups, as builds do, and a step in it names a setting. One that does no harm by itself has a
 * partner before it, which the same search finds.
 */
final class SettingSearch<S, V> {
  private final StepSearch<V> search;
  private final List<S> settings;
  private final Function<List<S>, V> reverting;

  /** {@code reverting} gives the bad set-up, with those settings as the good one has them. */
  SettingSearch(StepSearch<V> search, List<S> settings, Function<List<S>, V> reverting) {
    this.search = search;
    this.settings = settings;
    this.reverting = reverting;
  }

  /**
   * @param groups the settings of each hurt only together, or cannot be started apart
   * @param toRevert enough to undo every group
   * @param complete whether nothing was left open
   */
  record Carriers<S>(List<List<S>> groups, List<S> toRevert, boolean complete) {}

  Carriers<S> find(Gap loss) {
    StepSearch.Found found = search.find(line(List.of(), settings.size()), loss);
    List<List<S>> groups = new ArrayList<>();
    List<S> toRevert = new ArrayList<>();
    for (StepSearch.Step step : found.steps()) {
      groups.add(withPartners(step, groups.stream().flatMap(List::stream).toList()));
      toRevert.addAll(settings.subList(step.before(), step.after()));
    }
    return new Carriers<>(groups, toRevert, found.open() == null);
  }

  /** {@code culprits} are the earlier ones, whose own harm must not pass for a partner's. */
  private List<S> withPartners(StepSearch.Step step, List<S> culprits) {
    List<S> taken = new ArrayList<>(culprits);
    taken.addAll(settings.subList(step.before(), step.after()));
    int earlier = step.before();
    while (earlier > 0 && !search.carries(with(culprits), with(taken), step.gap().mean())) {
      List<StepSearch.Step> partners = search.find(line(taken, earlier), step.gap()).steps();
      if (partners.isEmpty()) {
        break;
      }
      StepSearch.Step partner = partners.get(partners.size() - 1);
      taken.addAll(settings.subList(partner.before(), partner.after()));
      earlier = partner.before();
    }
    return settings.stream()
        .filter(each -> taken.contains(each) && !culprits.contains(each))
        .toList();
  }

  /** Those settings, and then also the first 1, 2, ... {@code count} of all. */
  private List<V> line(List<S> always, int count) {
    return IntStream.rangeClosed(0, count)
        .mapToObj(
            size -> with(Stream.concat(always.stream(), settings.stream().limit(size)).toList()))
        .toList();
  }

  private V with(List<S> taken) {
    return reverting.apply(settings.stream().filter(each -> !taken.contains(each)).toList());
  }
}
