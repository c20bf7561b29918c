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
 * Sets how far the server's answers may be from the reference's, in a comparison, check-up or
 * sweep. Those compare answers even without it, but then allow more wherever flags or the model
 * differ. Beside {@link ExpectBaseline}, it records answers and holds later runs against them.
 *
 * <pre>{@code
 * @Test
 * @ExpectNoSlowerThan(args = "")
 * @ExpectSameAnswers
 * void theNewFlagsCostNothing() {}
 * }</pre>
 *
 * <p>The nearest annotation wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.3.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface ExpectSameAnswers {
  /**
   * {@return the largest divergence that passes} Without it, only rounding may differ. With
   * infinity, answers are not compared.
   */
  double maxDivergence() default Double.NaN;
}
