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
 * Lets the tests of a class use one server start, where their server annotation and fences are the
 * same. Without it, each test method gets a fresh server.
 *
 * <pre>{@code
 * @LlamaServer(model = "${model}", args = "-ngl 99")
 * @SharedServer
 * class ServingTest { ... }
 * }</pre>
 *
 * <p>The server is sized for the class's largest test, and each test gets prompts of its own. A
 * crash fails its test, and the next gets a new server. The machine-wide lock is held for as long
 * as the server is up, which is at most until the class ends. Comparisons and sweeps start their
 * own servers as usual.
 */
@API(status = API.Status.STABLE, since = "0.2.0")
@Documented
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Gated
public @interface SharedServer {}
