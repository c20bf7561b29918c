package dev.tokenband;

import dev.tokenband.internal.frontend.junit.Gated;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.apiguardian.api.API;

/**
 * The median of a metric, or another percentile, must lie in a band, edges included. Give the band
 * in one way: {@link #value}, {@link #min} and {@link #max}, or {@link #range}.
 *
 * <pre>{@code
 * @Test
 * @ExpectBand({31, 59})
 * @ExpectBand(metric = Metric.TTFT_MS, max = 900)
 * void decodesAndAnswersInTime() {}
 * }</pre>
 *
 * <p>Worse than the band is a {@code REGRESSION}, and better is {@code OUTSIDE BAND}. Better than
 * the hardware can do ({@link #ceiling}, or {@link #floor} where lower is better) is {@code VOID}.
 *
 * <p>Bands add up across the method and its classes. A nearer band replaces only one with the same
 * metric, percentile, context, concurrency and rate.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
@Repeatable(ExpectBand.List.class)
public @interface ExpectBand {
  /** {@return both edges, as in {@code {31, 59}}} */
  double[] value() default {};

  /** {@return the lower edge} */
  double min() default Double.NaN;

  /** {@return the upper edge} */
  double max() default Double.NaN;

  /** {@return the edges as text, such as {@code "${band:31..59}"} or {@code "31.."}} */
  String range() default "";

  /** {@return the outer limit below the band} */
  double floor() default Double.NaN;

  /** {@return the outer limit above the band} */
  double ceiling() default Double.NaN;

  /** {@return the percentile to judge} Any but the median needs five samples beyond it. */
  double percentile() default 50;

  /** {@return what to judge} */
  Metric metric() default Metric.DECODE;

  /** {@return the context to judge, or 0 for each one measured} */
  int context() default 0;

  /** {@return the number of streams to judge, or 0 for each one measured} */
  int concurrency() default 0;

  /** {@return the rate of {@link Arrivals} to judge, or 0 for each one measured} */
  double rate() default 0;

  /** {@return whether a result that is better than the band fails, rather than warns} */
  boolean failIfBetter() default true;

  /** Holds repeated bands. The compiler writes it for you. */
  @API(status = API.Status.STABLE, since = "0.1.0")
  @Documented
  @Inherited
  @Target({ElementType.TYPE, ElementType.METHOD})
  @Retention(RetentionPolicy.RUNTIME)
  @Gated
  @interface List {
    /** {@return the bands} */
    ExpectBand[] value();
  }
}
