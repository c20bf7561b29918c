package dev.tokenband.internal.run.cause;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.internal.core.stats.Gap;
import dev.tokenband.internal.core.stats.Levels;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ten settings, each a letter. A set-up is the letters that it has. */
class SettingSearchTest {
  private static final List<String> ALL = List.of("abcdefghij".split(""));
  private final SplittableRandom random = new SplittableRandom(7);

  /** Each of {@code harmful} costs a fifth once all its letters are there. */
  private SettingSearch.Carriers<String> search(
      List<String> harmful, Predicate<String> starts, double loss) {
    Levels<String> levels = new Levels<>();
    Predicate<String> start =
        setup -> {
          if (starts.test(setup)) {
            levels.add(
                setup,
                0.01 * random.nextGaussian()
                    + 0.2
                        * harmful.stream()
                            .filter(
                                group ->
                                    group.chars().allMatch(letter -> setup.indexOf(letter) >= 0))
                            .count());
          }
          return starts.test(setup);
        };
    return new SettingSearch<>(
            new StepSearch<>(levels, start, DrawnBuilds.LIMIT),
            ALL,
            reverted ->
                ALL.stream().filter(letter -> !reverted.contains(letter)).collect(joining()))
        .find(Gap.exactly(loss));
  }

  private static List<String> groups(SettingSearch.Carriers<String> found) {
    return found.groups().stream().map(group -> String.join("", group)).toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "e", "j", "ab", "aj", "cg", "beh", "c g", "ad h", "b eg"})
  void findsTheLeastSet(String harmful) {
    List<String> groups = List.of(harmful.split(" "));
    SettingSearch.Carriers<String> found = search(groups, setup -> true, 0.2 * groups.size());
    assertThat(groups(found)).isEqualTo(groups);
    assertThat(found.toRevert()).as("one of each group is enough").hasSameSizeAs(groups);
  }

  @Test
  void findsNoneWhereTheBuildIsAtFault() {
    SettingSearch.Carriers<String> found = search(List.of(), setup -> true, 0.2);
    assertThat(found.groups()).isEmpty();
    assertThat(found.complete()).isTrue();
  }

  @Test
  void settingsThatStartOnlyTogetherAreRevertedTogether() {
    assertThat(
            search(List.of("d"), setup -> setup.contains("d") == setup.contains("e"), 0.2)
                .toRevert())
        .containsExactly("d", "e");
  }

  @Test
  void aSettingThatCannotBeSetBackIsNotRuledOut() {
    assertThat(search(List.of("a"), setup -> setup.contains("a"), 0.2).complete()).isFalse();
  }
}
