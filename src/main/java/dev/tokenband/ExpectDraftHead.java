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
 * Whether the server decodes speculatively, proved by its log and checked against its API.
 *
 * <pre>{@code
 * @Test
 * @ExpectDraftHead(value = DraftHead.LOADED, minAcceptance = 0.6)
 * void speculates() {}
 * }</pre>
 *
 * <p>{@link #type} and {@link #minAcceptance} go only with {@link DraftHead#LOADED}. The nearest
 * annotation wins, as {@link LlamaServer} describes.
 */
@API(status = API.Status.STABLE, since = "0.1.0")
@Documented
@Inherited
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface ExpectDraftHead {
  /** {@return whether it must speculate} */
  DraftHead value();

  /** {@return the kind of speculation, such as {@code draft-mtp}} */
  String type() default "";

  /** {@return the least share of drafted tokens that must be accepted, such as 0.6} */
  double minAcceptance() default Double.NaN;
}
