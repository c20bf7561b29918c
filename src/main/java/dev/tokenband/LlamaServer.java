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
 * Starts a fresh, fenced llama-server around each test method.
 *
 * <pre>{@code
 * @Test
 * @LlamaServer(model = "${model}", args = "-ngl 99")
 * @ExpectBand({31, 59})
 * void decodes() {}
 * }</pre>
 *
 * <p>As with every Tokenband annotation, the nearest one wins, whole: the method's, then that of
 * its class, superclasses, interfaces and enclosing classes. A direct one beats a composed one.
 * This annotation and {@link OpenAiServer} share one slot, so they cannot stand side by side.
 *
 * <p>Strings take {@code ${key}} and {@code ${key:default}}, from JUnit configuration parameters
 * and then the environment. Tests run one at a time on a machine, also in parallel builds.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
@Slot(Slot.SERVER)
public @interface LlamaServer {
  /**
   * {@return the server, or a script that passes its arguments on to one} Without it or {@link
   * #release}: the setting {@code tokenband.binary}, then PATH, then an install of release 9222.
   */
  String binary() default "";

  /** {@return a release to install once, such as {@code 9222} or {@code 7880:cuda}} */
  String release() default "";

  /**
   * {@return an image whose entry point is llama-server} The model, and files that {@link #args}
   * name, are mounted read-only.
   */
  String image() default "";

  /** {@return flags for the container engine's {@code run}, such as {@code --gpus all}} */
  String[] containerArgs() default {};

  /**
   * {@return a GGUF file, or an embedded model such as {@code synthetic:moe}} Without it: the
   * setting {@code tokenband.model}, then {@code synthetic:dense}.
   */
  String model() default "";

  /** {@return the name of this set-up in receipts and reports} */
  String label() default "";

  /**
   * {@return flags as you would paste them} Each element is split at unquoted white space, and no
   * shell runs. They win over the flags that Tokenband would add.
   */
  String[] args() default {};

  /** {@return the server's extra environment, as {@code KEY=value}} */
  String[] env() default {};

  /** {@return how long loading may take, and how long the server may then stay silent} */
  int startupSeconds() default 600;
}
