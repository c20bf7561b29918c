package dev.tokenband.internal.frontend.junit;

import org.junit.platform.launcher.LauncherDiscoveryListener;
import org.junit.platform.launcher.LauncherDiscoveryRequest;

/**
 * Finds the tokenband.* settings, mistyped ones too. An extension can look a configuration
 * parameter up but cannot list them, so the launcher tells this listener their keys.
 */
public final class SettingKeys implements LauncherDiscoveryListener {
  @Override
  public void launcherDiscoveryStarted(LauncherDiscoveryRequest request) {
    SettingsReader.notice(request.getConfigurationParameters().keySet());
  }
}
