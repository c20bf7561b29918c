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
 * Where the weights really are, read from the server's log before any request is measured.
 *
 * <pre>{@code
 * @Test
 * @ExpectPlacement(value = Placement.GPU, minGpuMiB = 4000)
 * void runsOnTheCard() {}
 * }</pre>
 *
 * <p>{@link #minGpuMiB} cannot go with {@link Placement#CPU}. The nearest annotation wins, as
 * {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface ExpectPlacement {
  /** {@return where they must be} */
  Placement value();

  /** {@return the least amount of weights on the GPUs} */
  int minGpuMiB() default 0;
}
