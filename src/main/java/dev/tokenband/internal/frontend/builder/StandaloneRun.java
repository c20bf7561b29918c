package dev.tokenband.internal.frontend.builder;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.ExpectFasterThan;
import dev.tokenband.ExpectNoSlowerThan;
import dev.tokenband.Receipt;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.result.Outcome;
import dev.tokenband.internal.core.result.ResultFile;
import dev.tokenband.internal.results.read.ResultFiles;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.run.ReceiptView;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.TestParameters;
import dev.tokenband.internal.run.TestResult;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.support.TokenbandException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Runs tests from the builder. */
public final class StandaloneRun {
  private StandaloneRun() {}

  public static Receipt run(Declaration declared) {
    CallingTest caller = caller();
    return run(request(declared, caller), caller, caller.sharing());
  }

  /** Runs the test and hands its receipt to {@code judge}, whose {@code VOID} may become a skip. */
  public static Receipt verify(Declaration declared, Consumer<Receipt> judge) {
    CallingTest caller = caller();
    TestRequest request = request(declared, caller);
    Receipt receipt = run(request, caller, caller.sharing());
    try {
      judge.accept(receipt);
    } catch (VoidException nothingToJudge) {
      throw request.usableSettings().skipVoid() ? caller.skipFor(nothingToJudge) : nothingToJudge;
    }
    return receipt;
  }

  /** A test that ends as an error throws only once the others have run. */
  public static List<Receipt> runOnSharedServer(List<Declaration> tests) {
    Require.that(!tests.isEmpty(), "There is no test to run. Give at least one.");
    Require.that(
        tests.stream().map(Declaration::name).distinct().count() == tests.size(),
        "Two of these tests have the same name, and so the same folder. Rename one.");
    CallingTest caller = caller();
    List<TestRequest> requests = tests.stream().map(test -> request(test, caller)).toList();
    List<Receipt> receipts = new ArrayList<>();
    List<TokenbandException> errors = new ArrayList<>();
    try (SharingGroup group = new SharingGroup(tests.get(0).name(), requests)) {
      for (TestRequest request : requests) {
        try {
          receipts.add(run(request, caller, Optional.of(group)));
        } catch (TokenbandException error) {
          errors.add(error);
        }
      }
    }
    if (!errors.isEmpty()) {
      errors.stream().skip(1).forEach(errors.get(0)::addSuppressed);
      throw errors.get(0);
    }
    return receipts;
  }

  private static CallingTest caller() {
    return requireNonNullElse(CallingTest.CURRENT.get(), new CallingTest.Program());
  }

  private static Receipt run(
      TestRequest request, CallingTest caller, Optional<SharingGroup> group) {
    try {
      // Without a comparison, the figures are what the caller runs the test for.
      Declaration declared = request.declared();
      TestDefinition test =
          request.define(
              !declared.has(ExpectNoSlowerThan.class) && !declared.has(ExpectFasterThan.class));
      TestResult result =
          Runner.run(
              test,
              group.map(shared -> shared.sharingFor(test)).orElse(null),
              System.out::println,
              new TestParameters(),
              () -> {});
      Throwable failure = result.failure();
      if (failure != null && result.receipt().outcome() == Outcome.ERROR) {
        throw failure instanceof RuntimeException unchecked
            ? unchecked
            : new IllegalStateException(failure);
      }
      ResultFile file = ResultFiles.of(result.file(), result.receipt());
      Receipt receipt = new ReceiptView(() -> file);
      if (failure != null) {
        UnjudgedReceipts.add(receipt, declared.name(), failure);
      }
      caller.ran(receipt);
      return receipt;
    } finally {
      Publisher.afterRunOrSay(request.usableSettings(), System.out::println);
    }
  }

  private static TestRequest request(Declaration declared, CallingTest caller) {
    declared.inherit(caller.inherited());
    Map<String, String> own = declared.parameters();
    Map<String, String> settings = new TreeMap<>(own);
    settings.keySet().removeIf(key -> !key.toLowerCase(Locale.ROOT).startsWith(Settings.PREFIX));
    caller.settings().forEach(settings::putIfAbsent);
    return new TestRequest(
        declared,
        settings,
        key -> Optional.ofNullable(own.get(key)).or(() -> caller.parameter(key)),
        (output, used, secrets) -> {
          // What the code sets, it sets again when it is repeated.
          Map<String, String> given = new TreeMap<>(used);
          given.keySet().removeAll(own.keySet());
          return new TestIdentity(
              declared.name(),
              "",
              output.resolve(TestFolders.safeName(declared.name())),
              caller.repeatCommand(given, secrets));
        });
  }
}
