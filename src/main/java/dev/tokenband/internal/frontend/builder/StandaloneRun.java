package dev.tokenband.internal.frontend.builder;

import static java.util.Objects.requireNonNull;

import dev.tokenband.ExpectFasterThan;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.Receipt;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.run.ReceiptView;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.TestResult;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Runs a test from the builder, outside any test framework. */
public final class StandaloneRun {
  private StandaloneRun() {}

  public static Receipt run(Declaration declared) {
    Map<String, String> parameters = new TreeMap<>();
    System.getProperties()
        .stringPropertyNames()
        .forEach(key -> parameters.put(key, System.getProperty(key)));
    parameters.putAll(declared.parameters());
    Settings settings = Settings.from(parameters);
    try {
      TestResult result = Runner.run(define(declared, settings, parameters), System.out::println);
      if (result.receipt().outcome() == Outcome.ERROR
          || (result.failure() != null && result.receipt().outcome() == Outcome.PASS)) {
        Throwable failure = requireNonNull(result.failure());
        throw failure instanceof RuntimeException unchecked
            ? unchecked
            : new IllegalStateException(failure);
      }
      ResultFile file = ResultFiles.of(result.file(), result.receipt());
      return new ReceiptView(() -> file);
    } finally {
      Publisher.afterRunOrSay(settings, System.out::println);
    }
  }

  private static TestDefinition define(
      Declaration declared, Settings settings, Map<String, String> parameters) {
    Placeholders placeholders = new Placeholders(key -> Optional.ofNullable(parameters.get(key)));
    Function<Secrets, TestIdentity> identity =
        secrets -> {
          Map<String, String> used = new TreeMap<>(parameters);
          used.keySet().retainAll(Settings.KEYS);
          used.putAll(placeholders.used());
          return new TestIdentity(
              declared.name(),
              "",
              settings.output().resolve(TestFolders.safeName(declared.name())),
              RepeatCommand.of(List.of("mvn", "test"), used, secrets));
        };
    try {
      // Without a comparison, the figures are what the caller runs the test for.
      boolean compares =
          declared.has(ExpectNoSlowerThan.class) || declared.has(ExpectFasterThan.class);
      return new DefinitionReader(declared, settings, placeholders).read(identity, !compares);
    } catch (TokenbandException wrong) {
      Runner.reject(identity.apply(Secrets.NONE), settings, Secrets.NONE, wrong);
      throw wrong;
    }
  }
}
