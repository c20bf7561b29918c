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
 * Compares whole requests on the server and on a reference, so closely in time that a noisy machine
 * slows both alike. An unchanged server fails at most 1 time in 100, and a slowdown of {@link
 * #detect} passes at most 5 times in 100. If the budget runs out first, the test is {@code VOID},
 * and its next run goes on from there.
 *
 * <pre>{@code
 * @ExpectNoSlowerThan(release = "8646", metrics = Metric.ITL_MS, percentile = 95)
 * }</pre>
 *
 * <p>The reference takes what it leaves out from the server under test. {@link #binary}, {@link
 * #release}, {@link #command}, {@link #image} and {@link #url} are one choice. The nearest
 * annotation wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface ExpectNoSlowerThan {
  /**
   * The default of {@link #args}, {@link #env}, {@link #containerArgs} and {@link #request}: the
   * same as the server under test.
   */
  String SAME = "<same as the server under test>";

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
  String[] containerArgs() default SAME;

  /** {@return the reference's model} */
  String model() default "";

  /** {@return the reference's flags, in place of those under test} An empty array means none. */
  String[] args() default SAME;

  /** {@return the reference's extra environment, in place of that under test} */
  String[] env() default SAME;

  /**
   * {@return the slowdown that must be caught, as a fraction} Without it, 0.05, or 0.1 for a {@link
   * Checkup}. An estimate below half of it passes.
   */
  double detect() default Double.NaN;

  /** {@return the reference's request fields, in place of {@link Workload#request}} */
  String request() default SAME;

  /**
   * {@return the percentile to compare} Without it, means are compared, so every stall counts. 95
   * always means the slowest 5%, so for a rate such as {@link Metric#DECODE} it compares p5.
   * Figures of the process, such as memory, and counts of requests are always compared by their
   * means.
   */
  double percentile() default Double.NaN;

  /**
   * {@return what to compare} Without it, {@link Metric#DECODE}, and a wait for the first token
   * that is 50% longer fails too.
   */
  Metric[] metrics() default {};

  /**
   * {@return the least number of starts of each side} A server that loads slowly can pass after
   * three. More rule out faults that show in only some starts.
   */
  int starts() default 0;

  /** {@return the time allowed, or 0 to scale it to the workload} */
  int budgetSeconds() default 0;

  /**
   * {@return whether a regression is followed by a search for the settings that cause it} It tries
   * the flags and variables that differ, and defaults that the logs show to have changed. That
   * takes about ten more loads.
   */
  boolean explain() default false;
}
