/** Annotations to a plan, verdicts to test outcomes. The only package that knows JUnit. */
@API(status = API.Status.INTERNAL, since = "0.1.0")
@NullMarked
package dev.tokenband.internal.frontend.junit;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
