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
 * Measures an OpenAI-compatible server, such as vLLM, SGLang or Ollama. It is attached to by {@link
 * #url}, and then never stopped or changed, or started around each test method by {@link #command}
 * or from an {@link #image}.
 *
 * <pre>{@code
 * @Test
 * @OpenAiServer(url = "${url}", apiKeyEnv = "LLM_API_KEY")
 * @ExpectBand(min = 40)
 * void decodes() {}
 * }</pre>
 *
 * <p>It shares one slot with {@link LlamaServer}, which describes what overrides what. An
 * expectation that this server cannot prove is {@code VOID}.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
@Slot(Slot.SERVER)
public @interface OpenAiServer {
  /**
   * {@return the server's address, with or without {@code /v1}} With a command or an image, it may
   * hold {@code {port}}.
   */
  String url() default "";

  /** {@return the model to ask for} It may be left out where the server lists only one. */
  String model() default "";

  /** {@return the name of this set-up in receipts, reports and registry records} */
  String label() default "";

  /** {@return the name of the environment variable that holds the API key} */
  String apiKeyEnv() default "";

  /**
   * {@return the command that starts the server, with {@code {port}} for a free port} Each element
   * is split at unquoted white space, and no shell runs.
   */
  String[] command() default {};

  /**
   * {@return a command that stops what {@link #command} left outside its process tree} The server
   * is then not metered.
   */
  String[] stopCommand() default {};

  /**
   * {@return an image whose entry point is the server} {@code {port}} is the same inside and out.
   */
  String image() default "";

  /** {@return flags for the container engine's {@code run}, such as {@code --gpus all}} */
  String[] containerArgs() default {};

  /**
   * {@return words to add to {@link #command}, or to give to the {@link #image}} A {@link Sweep}
   * edits these.
   */
  String[] args() default {};

  /** {@return the server's extra environment, as {@code KEY=value}} It may hold {@code {port}}. */
  String[] env() default {};

  /** {@return how long loading may take, and how long the server may then stay silent} */
  int startupSeconds() default 600;
}
