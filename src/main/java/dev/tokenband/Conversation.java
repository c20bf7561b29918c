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
 * Sends chats in place of single prompts. Each opens with about {@link Context} tokens, and each
 * turn sends the whole history to the chat route. The server's prompt cache and its choice of slot
 * stay as deployed, so a lost cache shows in {@link Metric#CACHE_HIT_RATE} and {@link
 * Metric#FOLLOW_UP_TTFT_MS}.
 *
 * <pre>{@code
 * @Test
 * @Context(8192)
 * @Conversation(turns = 4)
 * @ExpectBand(metric = Metric.CACHE_HIT_RATE, min = 0.9)
 * void remembersTheChat() {}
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
public @interface Conversation {
  /** {@return the requests in each chat, the opening one included} */
  int turns() default 4;

  /** {@return about how many tokens the user adds in each later turn} */
  int messageTokens() default 64;

  /** {@return how many users take turns, each in a chat of their own} */
  int users() default 1;
}
