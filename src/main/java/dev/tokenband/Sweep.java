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
 * Searches llama-server's flags in stages, each of which carries on its winner. A challenger
 * replaces the incumbent only by winning a paired comparison. Bands apply to the winner.
 *
 * <pre>{@code
 * @Test
 * @Sweep({@Stage({"-t 4", "-t 8"}), @Stage({"-ub 256", "-ub 1024"})})
 * void tunesThreadsAndThenBatches() {}
 * }</pre>
 *
 * <p>It needs {@link LlamaServer}. It measures the longest context under the most streams. The
 * nearest annotation wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface Sweep {
  /** {@return the stages, in order} */
  Stage[] value();

  /** {@return what to improve} */
  Metric metric() default Metric.DECODE;

  /**
   * {@return about how long the search may take, or 0 for no limit} Comparisons share it, and
   * candidates that it does not reach are named in a warning.
   */
  @API(status = API.Status.STABLE, since = "0.2.0")
  int budgetSeconds() default 0;
}
