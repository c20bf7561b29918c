package dev.tokenband.internal.core.plan;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the build must have been compiled for. A list that is empty expects nothing.
 *
 * @param archs the whole CUDA arch list
 * @param includes a part of it
 * @param cpu CPU features in upper case, such as AVX2
 */
public record BuildExpectation(List<Integer> archs, List<Integer> includes, List<String> cpu) {
  public BuildExpectation {
    Require.that(
        !archs.isEmpty() || !includes.isEmpty() || !cpu.isEmpty(),
        "@ExpectBuildArch expects nothing. Give an arch list such as \"860\", includes or cpu.");
  }

  public static BuildExpectation of(String archs, List<String> includes, List<String> cpu) {
    return new BuildExpectation(
        archList(archs),
        archList(String.join(",", includes)),
        items(String.join(",", cpu)).map(feature -> feature.toUpperCase(Locale.ROOT)).toList());
  }

  private static List<Integer> archList(String text) {
    items(text)
        .forEach(
            arch ->
                Require.that(
                    arch.matches("[1-9]\\d{1,2}0"),
                    "\""
                        + arch
                        + "\" is not a CUDA arch as llama.cpp prints it. Write compute capability 8.6 as \"860\", and 12.0 as \"1200\"."));
    return items(text).map(Integer::valueOf).distinct().sorted().toList();
  }

  private static Stream<String> items(String text) {
    return Pattern.compile("[,;\\s]+").splitAsStream(text).filter(item -> !item.isEmpty());
  }
}
