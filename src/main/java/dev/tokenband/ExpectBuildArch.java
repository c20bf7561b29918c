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
 * What the server must have been compiled for, read from its log before any request is measured. A
 * CUDA build that fell back to the CPU unasked fails too.
 *
 * <pre>{@code
 * @Test
 * @ExpectBuildArch(includes = "860", cpu = "AVX2")
 * void isBuiltForThisMachine() {}
 * }</pre>
 *
 * <p>Give at least one attribute. The nearest annotation wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface ExpectBuildArch {
  /** {@return the whole {@code CUDA : ARCHS} list, such as {@code "860"} or {@code "860,890"}} */
  String value() default "";

  /** {@return archs that the list must hold, among others} */
  String[] includes() default {};

  /** {@return CPU features that the build must use, such as {@code AVX2}} */
  String[] cpu() default {};
}
