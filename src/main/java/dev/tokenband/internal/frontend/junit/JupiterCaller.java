package dev.tokenband.internal.frontend.junit;

import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.frontend.builder.CallingTest;
import java.util.Map;
import org.opentest4j.TestAbortedException;

/** What all JUnit tests that use the builder have in common. */
interface JupiterCaller extends CallingTest {
  @Override
  default Map<String, String> settings() {
    return SettingsReader.parameters(this::parameter);
  }

  @Override
  default RuntimeException skipFor(VoidException reason) {
    return abort(reason);
  }

  /** Skips a test whose result is {@code VOID}, with that message as the reason. */
  static TestAbortedException abort(VoidException reason) {
    return new TestAbortedException(reason.getMessage(), reason);
  }
}
