package dev.tokenband.internal.frontend.builder;

import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A test as a front end hands it over. It is validated here, and refused with a red receipt.
 *
 * @param settings the tokenband.* settings
 * @param parameters looks up a placeholder's value
 */
public record TestRequest(
    Declaration declared,
    Map<String, String> settings,
    Function<String, Optional<String>> parameters,
    Naming naming) {

  /** Names the test, given the settings and placeholders that a repeat of it needs. */
  @FunctionalInterface
  public interface Naming {
    TestIdentity identity(Path output, Map<String, String> parameters, Secrets secrets);
  }

  /**
   * @param readsFigures whether the caller wants figures even if no check needs them
   */
  public TestDefinition define(boolean readsFigures) {
    Placeholders placeholders = new Placeholders(parameters, declared.arguments());
    try {
      Settings valid = Settings.from(settings);
      return new DefinitionReader(declared, valid, placeholders)
          .read(secrets -> identity(valid, placeholders.used(), secrets), readsFigures);
    } catch (TokenbandException wrong) {
      throw refuse(wrong);
    }
  }

  /** Leaves a receipt that says why the test did not run, and returns that reason to be thrown. */
  public TokenbandException refuse(TokenbandException wrong) {
    // Reading stopped halfway, so the placeholders and secrets are taken from the raw text.
    Placeholders placeholders = new Placeholders(parameters, declared.arguments());
    Secrets secrets =
        declared.texts().map(placeholders::secretsIn).reduce(Secrets.NONE, Secrets::and);
    Settings usable = usableSettings();
    Runner.reject(identity(usable, placeholders.used(), secrets), usable, secrets, wrong);
    return wrong;
  }

  /** The settings, or if one is wrong, just those that say where a refusal goes. */
  public Settings usableSettings() {
    try {
      return Settings.from(settings);
    } catch (TokenbandException reportedByDefine) {
      return Settings.from(Map.of(Settings.OUTPUT, settings.getOrDefault(Settings.OUTPUT, "")));
    }
  }

  private TestIdentity identity(Settings valid, Map<String, String> used, Secrets secrets) {
    Map<String, String> needed = new TreeMap<>(settings);
    needed.putAll(used);
    return naming.identity(valid.output(), needed, secrets);
  }
}
