package dev.tokenband.internal.frontend.junit;

import dev.tokenband.internal.frontend.builder.UnjudgedReceipts;
import dev.tokenband.internal.support.TokenbandException;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.LauncherSessionListener;

/** Fails the build if a test used the builder, missed an expectation and never looked. */
public final class UnjudgedMisses implements LauncherSessionListener {

  /** The launcher swallows what other listeners throw, but not this. */
  @Override
  public void launcherSessionClosed(LauncherSession session) {
    UnjudgedReceipts.takeAll()
        .ifPresent(
            misses -> {
              throw new TokenbandException(misses);
            });
  }
}
