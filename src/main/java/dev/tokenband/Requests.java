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
 * Replays your own requests, or a trace of their lengths, with the server's prompt cache as
 * deployed. The file's content tells its layout: OpenAI chat or batch JSON Lines, vLLM's custom
 * form, ShareGPT, AIPerf's turns, or a Mooncake, Azure or BurstGPT trace. Neither its prompts nor
 * the answers reach a receipt or a report. {@link Context} does not apply.
 *
 * <pre>{@code
 * @Test
 * @Requests(file = "traffic/chats.jsonl", limit = 200)
 * @ExpectBand(metric = Metric.TTFT_MS, percentile = 95, max = 500)
 * void answersOurUsers() {}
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
public @interface Requests {
  /** {@return the file, which is streamed and may be of any size} */
  String file();

  /** {@return how many rows to take from the top} With 0, all of them. */
  int limit() default 0;

  /** {@return the factor that shrinks a trace's lengths and blocks, above 0 and up to 1} */
  double scale() default 1;
}
