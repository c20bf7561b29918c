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
 * Facts that the server's log must show when it is ready, before any request is measured.
 *
 * <pre>{@code
 * @ExpectSetup({"flash_attention=true", "key_cache_type=q8_0", "context_per_slot>=32768"})
 * }</pre>
 *
 * <p>The keys are those of {@code inspect --json}, with a dot for a nested one, as in {@code
 * engine.cuda_graphs}. A fact with another value is a {@code REGRESSION}, and one that the log does
 * not show is {@code VOID}. The nearest annotation wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.2.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface ExpectSetup {
  /**
   * {@return the facts, each as <code>key=value</code> or <code>key!=value</code>} A number also
   * takes {@code >=} and {@code <=}. A list is comma-separated, in any order, or {@code none}.
   */
  String[] value();
}
