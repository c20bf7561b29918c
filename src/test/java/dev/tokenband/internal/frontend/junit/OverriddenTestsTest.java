package dev.tokenband.internal.frontend.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tokenband.ExpectBand;
import dev.tokenband.Metric;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which bands a method keeps from those that it overrides. */
class OverriddenTestsTest {
  @Retention(RetentionPolicy.RUNTIME)
  @ExpectBand(metric = Metric.PREFILL, min = 1)
  @interface FastPrefill {}

  interface Contract<T> {
    @ExpectBand(min = 1)
    void gate(T value);
  }

  static class Typed implements Contract<String> {
    @Override
    public void gate(String value) {}
  }

  static class Unrelated {
    public void gate(String value) {}
  }

  static class MixedIn extends Unrelated implements Contract<String> {}

  static class Replacing extends Typed {
    @Override
    @FastPrefill
    public void gate(String value) {}
  }

  static class Silent extends Replacing {
    @Override
    public void gate(String value) {}
  }

  private static List<Metric> judgedIn(Class<?> type) throws NoSuchMethodException {
    return new AnnotationLookup(type.getMethod("gate", String.class), List.of(type))
        .effective().stream().map(band -> ((ExpectBand) band).metric()).toList();
  }

  @Test
  void anOverrideOfAGenericMethodKeepsItsBand() throws NoSuchMethodException {
    assertThat(judgedIn(Typed.class)).containsExactly(Metric.DECODE);
  }

  @Test
  void soDoesAnImplementationThatASuperclassProvides() throws NoSuchMethodException {
    assertThat(judgedIn(MixedIn.class)).containsExactly(Metric.DECODE);
  }

  @Test
  void theNearestExpectationReplacesAllFartherOnes() throws NoSuchMethodException {
    assertThat(judgedIn(Replacing.class)).containsExactly(Metric.PREFILL);
    assertThat(judgedIn(Silent.class)).containsExactly(Metric.PREFILL);
  }
}
