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
 * Fences that must hold, or the test is {@code VOID}. {@link Fence#NETNS} and {@link Fence#CGROUP}
 * are used anyway where the host allows, and the receipt says which held.
 *
 * <pre>{@code
 * @Test
 * @Fenced(value = Fence.QUIET, cpus = "0-3", memory = "24G")
 * @ExpectBand({31, 59})
 * void decodesOnFourQuietCores() {}
 * }</pre>
 *
 * <p>It needs a server annotation. The nearest one wins, whole, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface Fenced {
  /** {@return the fences} */
  Fence[] value() default {};

  /**
   * {@return the CPUs that the server may use, such as {@code 0-3,8}} It implies {@link
   * Fence#CGROUP}.
   */
  String cpus() default "";

  /** {@return the server's memory limit, such as {@code 24G}} It implies {@link Fence#CGROUP}. */
  String memory() default "";
}
