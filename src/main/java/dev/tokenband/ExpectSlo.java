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
 * A share of the requests must meet every limit that is given, at each context and load. Equal
 * meets a limit. Under {@link Arrivals}, errors and time-outs are misses.
 *
 * <pre>{@code
 * @Arrivals(4)
 * @ExpectSlo(ttftMs = 500, tpotMs = 50, share = 0.99)
 * }</pre>
 *
 * <p>More samples are taken while the result is too close to tell, and if it stays so the test is
 * {@code VOID}. The nearest annotation wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.2.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface ExpectSlo {
  /** {@return the limit on the time to the first token} */
  double ttftMs() default Double.NaN;

  /** {@return the limit on a request's mean time per token after the first} */
  double tpotMs() default Double.NaN;

  /** {@return the limit on the time to the last token} */
  double latencyMs() default Double.NaN;

  /** {@return the share of requests that must meet the limits} */
  double share() default 0.95;
}
