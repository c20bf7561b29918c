package dev.tokenband;

import dev.tokenband.internal.frontend.junit.Gated;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.apiguardian.api.API;

/**
 * A band recorded earlier on this kind of machine, by {@code mvn test -Dtokenband.record=true}.
 * Without an entry for this test and machine, the test is {@code VOID}.
 *
 * <pre>{@code
 * @Test
 * @ExpectBaseline(metrics = {Metric.DECODE, Metric.PREFILL})
 * void asFastAsRecorded() {}
 * }</pre>
 *
 * <p>The nearest annotation wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface ExpectBaseline {
  /** {@return the baseline file; with a tolerance, also a receipt or a registry sweep} */
  String file() default "tokenband-baselines.json";

  /**
   * {@return the allowed change, as a fraction} Without it, the band is a 99% prediction interval
   * over the recorded starts.
   */
  double tolerance() default Double.NaN;

  /** {@return what to judge} */
  Metric[] metrics() default Metric.DECODE;
}
