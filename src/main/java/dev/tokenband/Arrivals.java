package dev.tokenband;

import dev.tokenband.internal.frontend.builder.Slot;
import dev.tokenband.internal.frontend.junit.Gated;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.apiguardian.api.API;

/**
 * Requests arrive on a seeded schedule, whether or not earlier ones have ended. TTFT and latency
 * count from the time at which a request was due.
 *
 * <pre>{@code
 * @Arrivals({2, 4})
 * @ExpectSlo(ttftMs = 500, tpotMs = 50)
 * }</pre>
 *
 * <p>Overload is a {@code REGRESSION}, and so is any failed request unless {@link ExpectSlo} allows
 * for it. A launched llama-server gets four slots unless its flags say otherwise. This replaces
 * {@link Concurrency}; the nearest one wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.2.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
@Slot(Slot.LOAD)
public @interface Arrivals {
  /** {@return the requests a second, each rate measured in turn} */
  double[] value() default {};

  /** {@return the length of each window} */
  int windowSeconds() default 30;

  /**
   * {@return the gamma shape of the gaps} 1 is Poisson, lower is burstier, and infinity is even.
   */
  double burstiness() default 1;

  /**
   * {@return how many times faster than recorded to replay a file's own times, in place of rates}
   */
  double replaySpeed() default Double.NaN;

  /**
   * {@return whether to search for the highest rate that meets the SLO} It starts at {@link
   * #value}, or at 1.
   */
  boolean findCapacity() default false;
}
