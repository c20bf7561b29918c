package dev.tokenband.testing;

import dev.tokenband.internal.frontend.builder.UnjudgedReceipts;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** For tests that plant a miss and assert on its verdicts. An unjudged one would fail the build. */
public final class ReadsVerdicts implements AfterEachCallback {
  @Override
  public void afterEach(ExtensionContext context) {
    var unused = UnjudgedReceipts.takeAll();
  }
}
