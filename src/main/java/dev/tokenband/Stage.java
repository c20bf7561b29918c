package dev.tokenband;

import java.lang.annotation.Documented;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.apiguardian.api.API;

/**
 * One stage of a {@link Sweep}.
 *
 * <pre>{@code
 * @Test
 * @Sweep(@Stage({"-t 4", "-t 6", "-t 8"}))
 * void findsTheBestThreadCount() {}
 * }</pre>
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Target({})
@Retention(RetentionPolicy.RUNTIME)
public @interface Stage {
  /**
   * {@return the candidates, such as {@code "-t 4 -tb 6"}} Each replaces earlier flags and their
   * aliases; {@code "!--cpu-moe"} removes one.
   */
  String[] value();
}
