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
 * Measures a standard set of work on the same server starts, at the size that the server is set up
 * for: start-up, short and long answers, prompts at several depths, chats, tools, parallel streams,
 * structured output, probabilities, adapters, images, embeddings, drafting, late speed, memory and
 * idle CPU.
 *
 * <pre>{@code
 * @Test
 * @Checkup
 * @ExpectNoSlowerThan(binary = "${base.binary}")
 * void nothingGotWorse() {}
 * }</pre>
 *
 * <p>With {@link ExpectNoSlowerThan} it compares every figure, and names the worst finding. With
 * {@link ExpectBaseline} it records or judges them all. Alone, it prints a profile of the server.
 * {@link Context} sets the depth that it must reach.
 *
 * <p>It chooses its own loads and metrics, so it cannot go with a load, an {@link ExpectSlo}, a
 * {@link Sweep} or {@link ExpectFasterThan}. It shares one slot with the other scenarios, as {@link
 * LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.2.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
@Slot(Slot.SCENARIO)
public @interface Checkup {
  /** {@return the parts to leave out, such as {@code "idle"} or {@code "structured"}} */
  String[] skip() default {};

  /** {@return the parts to run, such as {@code "depth"}; by default all} */
  String[] only() default {};
}
