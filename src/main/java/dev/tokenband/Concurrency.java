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
 * Measures sustained parallel streams over one shared window, for each context. A launched
 * llama-server gets enough slots and context.
 *
 * <pre>{@code
 * @Test
 * @Concurrency({1, 4})
 * @ExpectBand(metric = Metric.AGGREGATE_DECODE, concurrency = 4, min = 100)
 * void servesFourUsers() {}
 * }</pre>
 *
 * <p>A comparison or a sweep needs the same work on both sides, so there each stream sends two
 * requests in place of filling a window. The nearest one wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
@Slot(Slot.LOAD)
public @interface Concurrency {
  /** {@return the numbers of streams, each measured in turn} */
  int[] value();

  /** {@return the length of each window} */
  int windowSeconds() default 30;
}
