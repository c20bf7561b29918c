package dev.tokenband.internal.results.read;

import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Names each row by what it asked for and by just those settings that tell it from the others. */
final class RowLabels {
  /** The setting that holds the workload. A row's name already says it. */
  static final String TEST = "test";

  private RowLabels() {}

  static Map<ParsedRow, String> of(List<ParsedRow> entries, boolean withSettings) {
    List<String> keys = withSettings ? tellingKeys(entries) : List.of();
    Map<ParsedRow, String> labels = new HashMap<>();
    for (ParsedRow entry : entries) {
      StringBuilder label = new StringBuilder(entry.name);
      for (String key : keys) {
        String value = entry.settings.get(key);
        if (value != null) {
          label.append(", ").append(key).append('=').append(value);
        }
      }
      labels.put(entry, label.toString());
    }
    return labels;
  }

  /** A model's size changes with its name, so only the first of the two is kept. */
  private static List<String> tellingKeys(List<ParsedRow> entries) {
    Set<String> candidates = new LinkedHashSet<>();
    entries.forEach(entry -> candidates.addAll(entry.settings.keySet()));
    FileLimits.requireColumns(candidates.size());
    List<List<ParsedRow>> alike =
        split(
            List.of(entries), entry -> Arrays.asList(entry.name, entry.context, entry.concurrency));
    List<String> keys = new ArrayList<>();
    for (String key : candidates) {
      Function<ParsedRow, Object> value = entry -> entry.settings.getOrDefault(key, "");
      if (alike.stream().anyMatch(group -> varies(group, value))) {
        keys.add(key);
        alike = split(alike, value);
      }
    }
    return keys;
  }

  private static boolean varies(List<ParsedRow> group, Function<ParsedRow, Object> value) {
    Object first = value.apply(group.get(0));
    return group.stream().anyMatch(entry -> !value.apply(entry).equals(first));
  }

  private static List<List<ParsedRow>> split(
      List<List<ParsedRow>> groups, Function<ParsedRow, Object> by) {
    return groups.stream()
        .flatMap(group -> group.stream().collect(groupingBy(by)).values().stream())
        .filter(group -> group.size() > 1)
        .toList();
  }
}
