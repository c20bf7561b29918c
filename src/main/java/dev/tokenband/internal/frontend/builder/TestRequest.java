package dev.tokenband.internal.frontend.builder;

import dev.tokenband.LlamaServer;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.ServerPlan;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.run.LateFailure;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.llama.gguf.SyntheticModels;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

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
   * Fills in the placeholders and validates the test.
   *
   * @param readsFigures whether the caller wants figures even if no check needs them
   */
  public TestDefinition define(boolean readsFigures) {
    Placeholders placeholders = new Placeholders(parameters, declared.arguments());
    try {
      Settings valid = BuildTool.settings(settings);
      if (BuildTool.isGradleWithoutRecipe()) {
        declared.warn(BuildTool.GRADLE_RECIPE);
      }
      TestDefinition test =
          new DefinitionReader(declared, valid, placeholders)
              .read(secrets -> identity(valid, placeholders.used(), secrets), readsFigures);
      if (BuildTool.isGradleWithoutRecipe()) {
        refuseSilentDefaults(test.plan().server(), placeholders);
      }
      return test;
    } catch (TokenbandException wrong) {
      throw refuse(wrong);
    }
  }

  /** With no sign that any option arrives, a default may stand in for one that Gradle dropped. */
  private void refuseSilentDefaults(ServerPlan server, Placeholders placeholders) {
    List<String> defaults = new ArrayList<>(placeholders.defaulted());
    if (server.usesDefaultBuild()) {
      defaults.add(Settings.BINARY);
    }
    if (server.model().equals(SyntheticModels.DEFAULT)
        && declared.get(LlamaServer.class).filter(given -> given.model().isEmpty()).isPresent()) {
      defaults.add(Settings.MODEL);
    }
    // A value from junit-platform.properties shows nothing about the command line.
    boolean optionsArrive =
        Stream.concat(settings.keySet().stream(), placeholders.used().keySet().stream())
            .anyMatch(key -> System.getProperty(key) != null);
    Require.that(
        defaults.isEmpty() || optionsArrive,
        "No -D option reached this test, so it would run on the defaults of "
            + String.join(", ", defaults)
            + ". "
            + BuildTool.GRADLE_RECIPE);
  }

  /** Leaves a receipt that says why the test did not run, and returns that reason to be thrown. */
  public TokenbandException refuse(TokenbandException wrong) {
    Secrets secrets = rawSecrets(new TreeMap<>());
    Runner.reject(rawIdentity(), usableSettings(), secrets, wrong);
    return wrong;
  }

  /** Makes the receipt agree with the framework. Returns false if it did already. */
  public boolean failOutsideMethod(Throwable cause) {
    return LateFailure.record(rawIdentity(), usableSettings(), rawSecrets(new TreeMap<>()), cause);
  }

  private TestIdentity rawIdentity() {
    Map<String, String> used = new TreeMap<>();
    Secrets secrets = rawSecrets(used);
    return identity(usableSettings(), used, secrets);
  }

  /**
   * For a test that was not read to its end. Adds the parameters that its text names to {@code
   * used}.
   */
  private Secrets rawSecrets(Map<String, String> used) {
    Placeholders placeholders = new Placeholders(parameters, declared.arguments());
    Secrets secrets =
        declared.texts().map(placeholders::secretsIn).reduce(Secrets.NONE, Secrets::and);
    used.putAll(placeholders.used());
    return secrets;
  }

  /** The settings, or if one is wrong, just those that say where a refusal goes. */
  public Settings usableSettings() {
    try {
      return BuildTool.settings(settings);
    } catch (TokenbandException reportedByDefine) {
      return BuildTool.settings(
          Map.of(Settings.OUTPUT, settings.getOrDefault(Settings.OUTPUT, "")));
    }
  }

  private TestIdentity identity(Settings valid, Map<String, String> used, Secrets secrets) {
    Map<String, String> needed = new TreeMap<>(settings);
    needed.putAll(used);
    return naming.identity(valid.output(), needed, secrets);
  }
}
