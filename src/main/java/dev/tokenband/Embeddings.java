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
 * Sends inputs of {@link Context} tokens to be embedded or reranked, in place of prompts. Nothing
 * is generated, so judge {@link Metric#LATENCY_MS}, or {@link Metric#PREFILL} for the input tokens
 * a second.
 *
 * <pre>{@code
 * @Test
 * @Context(256)
 * @Embeddings(batch = 16)
 * @ExpectBand(metric = Metric.PREFILL, min = 20_000)
 * void indexesFastEnough() {}
 * }</pre>
 *
 * <p>A test has one scenario. The nearest one wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.EXPERIMENTAL, since = "0.2.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
@Slot(Slot.SCENARIO)
public @interface Embeddings {
  /** {@return the inputs in each request} */
  int batch() default 1;

  /** {@return whether the inputs are documents to rank against a short query} */
  boolean rerank() default false;
}
