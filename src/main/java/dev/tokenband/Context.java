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
 * Measures speed with exactly this many prompt tokens in the context. Without it, a test that
 * measures speed uses 512. The server's {@code -c} is sized to fit, unless its flags set it.
 *
 * <pre>{@code
 * @Test
 * @Context({512, 32768})
 * @ExpectBand(context = 32768, min = 20)
 * void holdsUpAtDepth() {}
 * }</pre>
 *
 * <p>It needs a server annotation. The nearest one wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface Context {
  /** {@return the contexts, each measured in turn} */
  int[] value() default 512;
}
