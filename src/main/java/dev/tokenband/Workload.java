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
 * What each run asks for.
 *
 * <pre>{@code
 * @Test
 * @Workload(tokens = 512, repeats = 5, chat = true)
 * @ExpectBand(min = 30)
 * void writesLongAnswers() {}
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
public @interface Workload {
  /** {@return the tokens that each run generates} */
  int tokens() default 128;

  /**
   * {@return the runs at each context} Runs that straddle a band's edge go on to three times this.
   */
  int repeats() default 3;

  /** {@return the short runs that come first and are discarded} */
  int warmups() default 1;

  /**
   * {@return the prompt length of separate prefill runs} With 0, the decode runs give prefill too.
   */
  int prefillTokens() default 0;

  /** {@return a text file to cut prompts from, in place of the built-in prose} */
  String corpus() default "";

  /** {@return extra request fields, as a JSON object} */
  String request() default "";

  /** {@return whether prompts go through the model's chat template} */
  boolean chat() default false;

  /**
   * {@return whether to fill each context once and repeat only the decoding} It cannot go with
   * {@link Concurrency}, {@link Arrivals}, or an {@link ExpectSlo} limit that includes the prefill.
   */
  boolean prefillOnce() default false;

  /**
   * {@return whether the model may end an answer before {@link #tokens}} Tools, a schema or a
   * grammar in {@link #request} imply it.
   */
  @API(status = API.Status.EXPERIMENTAL, since = "0.2.0")
  boolean naturalStop() default false;
}
