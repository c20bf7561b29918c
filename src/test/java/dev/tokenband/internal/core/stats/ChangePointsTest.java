package dev.tokenband.internal.core.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangePointsTest {
  private static final int HISTORIES = 1000;
  private static final double[] KNOWN = {
    100, 101, 99, 100, 102, 98, 100, 101, 94, 95, 93, 94, 96, 94, 95, 93
  };

  private final Random random = new Random(1);

  private double[] history(double noise, IntToDoubleFunction level) {
    return IntStream.range(0, 100)
        .mapToDouble(night -> level.applyAsDouble(night) * (1 + noise * random.nextGaussian()))
        .toArray();
  }

  @Test
  void givesTheAnswerOfOtavasOwnFunctions() {
    ChangePoints.Split split = new ChangePoints(KNOWN).bestSplit(0, KNOWN.length).orElseThrow();
    assertThat(split.index()).isEqualTo(8);
    assertThat(split.q()).isCloseTo(36.2857, within(1e-4));
    assertThat(ChangePoints.in(KNOWN))
        .singleElement()
        .satisfies(
            step -> {
              assertThat(step.index()).isEqualTo(8);
              assertThat(step.pValue()).isCloseTo(2.9523e-8, within(1e-12));
            });
    assertThat(ChangePoints.in(Arrays.copyOf(KNOWN, 9))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.93, 1.07})
  void placesAStepOfSevenPercentWithinOneNight(double factor) {
    int placed = 0;
    for (int i = 0; i < HISTORIES; i++) {
      int night = 5 + random.nextInt(91);
      List<ChangePoints.Step> steps =
          ChangePoints.in(history(0.02, each -> each < night ? 44 : 44 * factor));
      placed += steps.size() == 1 && Math.abs(steps.get(0).index() - night) <= 1 ? 1 : 0;
    }
    System.out.println(
        "A step of " + factor + ", placed and alone: " + placed + " of " + HISTORIES);
    assertThat(placed).isGreaterThanOrEqualTo(HISTORIES * 95 / 100);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.02, 0.1})
  void seldomMarksASteadyHistory(double noise) {
    long marked =
        IntStream.range(0, HISTORIES)
            .filter(i -> !ChangePoints.in(history(noise, night -> 44)).isEmpty())
            .count();
    System.out.println(
        "Steady with noise of " + noise + ", marked: " + marked + " of " + HISTORIES);
    assertThat(marked).isLessThanOrEqualTo(HISTORIES * 2 / 100);
  }

  @Test
  void findsARegressionAndItsFix() {
    assertThat(ChangePoints.in(history(0.01, night -> night >= 20 && night < 70 ? 30 : 44)))
        .extracting(ChangePoints.Step::index)
        .containsExactly(20, 70);
  }

  @Test
  void copesWithFewValuesAndWithNoNoise() {
    assertThat(ChangePoints.in(new double[0])).isEmpty();
    assertThat(ChangePoints.in(new double[] {44, 20})).isEmpty();
    assertThat(ChangePoints.in(history(0, night -> 0))).isEmpty();
    assertThat(ChangePoints.in(history(0, night -> night < 60 ? 1 : 0)))
        .extracting(ChangePoints.Step::index)
        .containsExactly(60);
  }
}
