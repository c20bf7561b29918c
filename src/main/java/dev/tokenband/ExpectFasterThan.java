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
 * Passes once the server is proved to be faster than a reference by a given share. It is measured
 * as {@link ExpectNoSlowerThan} is.
 *
 * <pre>{@code
 * @LlamaServer(args = "--spec-type draft-mtp")
 * @ExpectFasterThan(args = {}, by = 0.2)
 * }</pre>
 *
 * <p>A server that gains less than {@link #by} passes at most 1 time in 100, and one that gains at
 * least that much fails at most 1 time in 100. A gain close to it ends as {@code VOID}.
 *
 * <p>Beside {@link ExpectNoSlowerThan}, both must name the same reference, and they share its
 * starts. The nearest annotation wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.2.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface ExpectFasterThan {
  /** {@return the gain to prove, as a fraction: the rise of a rate, or the fall of a time} */
  double by();

  /** {@return the reference's binary} */
  String binary() default "";

  /** {@return the reference's release, such as {@code 8646}} */
  String release() default "";

  /** {@return the address of a running OpenAI-compatible reference} */
  String url() default "";

  /**
   * {@return the command that starts an OpenAI-compatible reference, as in {@link OpenAiServer}}
   */
  String[] command() default {};

  /** {@return a command that stops what {@link #command} left outside its process tree} */
  String[] stopCommand() default {};

  /** {@return the reference's image, of the same kind of server as the one under test} */
  String image() default "";

  /** {@return the reference's flags for the container engine, in place of those under test} */
  String[] containerArgs() default ExpectNoSlowerThan.SAME;

  /** {@return the reference's model} */
  String model() default "";

  /** {@return the reference's flags, in place of those under test} An empty array means none. */
  String[] args() default ExpectNoSlowerThan.SAME;

  /** {@return the reference's extra environment, in place of that under test} */
  String[] env() default ExpectNoSlowerThan.SAME;

  /** {@return the reference's request fields, in place of {@link Workload#request}} */
  String request() default ExpectNoSlowerThan.SAME;

  /**
   * {@return what must gain} Without it, {@link Metric#DECODE}, and a wait for the first token that
   * is 50% longer fails too.
   */
  Metric[] metrics() default {};

  /** {@return the least number of starts of each side} */
  int starts() default 0;

  /** {@return the time allowed, or 0 to scale it to the workload} */
  int budgetSeconds() default 0;
}
