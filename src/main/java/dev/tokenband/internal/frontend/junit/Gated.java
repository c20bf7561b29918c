package dev.tokenband.internal.frontend.junit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * What every public annotation carries: the extension, the tag, and a run apart from other tests.
 */
@Target(ElementType.ANNOTATION_TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith({TokenbandExtension.class, InvocationFilter.class})
@Tag(Gated.TAG)
@Isolated
public @interface Gated {
  String TAG = "tokenband";
}
