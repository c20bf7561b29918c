package dev.tokenband.internal.frontend.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tokenband.SharedServer;
import dev.tokenband.internal.core.judge.VoidException;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.plan.TestIdentity;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.frontend.builder.CallingTest;
import dev.tokenband.internal.frontend.builder.RepeatCommand;
import dev.tokenband.internal.frontend.builder.SharingGroup;
import dev.tokenband.internal.frontend.builder.TestFolders;
import dev.tokenband.internal.frontend.builder.TestRequest;
import dev.tokenband.internal.frontend.yaml.YamlSuite;
import dev.tokenband.internal.frontend.yaml.YamlTest;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.ServerSharing;
import dev.tokenband.internal.run.TestParameters;
import dev.tokenband.internal.run.TestResult;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.Secrets;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Run the tests of a YAML file.",
    footer = {"", "Exit codes: 0 passed, 1 a miss, 125 no verdict, 2 wrong input."})
final class RunCommand extends Subcommand {

  @Parameters(paramLabel = "FILE", description = "The tests; init writes such a file.")
  private String file = "";

  @Option(
      names = "-D",
      paramLabel = "KEY=value",
      mapFallbackValue = "true",
      description = "A tokenband.* setting, or a placeholder's value.")
  private Map<String, String> parameters = new TreeMap<>();

  @Option(names = "--test", paramLabel = "NAME", description = "Run only this test. Repeatable.")
  private List<String> only = new ArrayList<>();

  @Option(names = "--verbose", description = "Print all progress and figures.")
  private boolean verbose;

  private final List<SurefireXml.Case> cases = new ArrayList<>();
  private final Map<String, String> readParameters = new TreeMap<>();
  private boolean missed;

  @Override
  public Integer call() {
    Progress out = out()::println;
    if (verbose) {
      parameters.put(Settings.VERBOSE, "true");
    }
    String output = parameter(Settings.OUTPUT).orElse("");
    Settings settings = Settings.from(Map.of(Settings.OUTPUT, output));
    Path xml =
        (!output.isBlank() ? settings.output() : Path.of("target", "surefire-reports"))
            .resolve("TEST-" + TestFolders.safeName(suite()) + ".xml");
    // An earlier run's green files must not stand for this one, however this one ends.
    Publisher.withdraw(settings);
    Disk.deleteTree(xml);
    try {
      settings = Settings.from(givenSettings());
      Set<String> placeholderKeys = new TreeSet<>(parameters.keySet());
      placeholderKeys.removeAll(Settings.KEYS);
      List<YamlTest> all =
          YamlSuite.read(UserPaths.of("FILE", file), this::parameter, placeholderKeys);
      for (YamlTest test : selected(all)) {
        Disk.deleteTree(folderOf(settings.output(), test).resolve(TestReceipt.FILE_NAME));
      }
      SurefireXml.write(xml, suite(), List.of(error("The run was killed or is still running.")));
      runAll(all, out);
    } catch (RuntimeException | Error stopped) {
      cases.add(error(messageOf(stopped)));
      if (!missed) {
        throw stopped;
      }
      // What was found before counts for more than what ended the run.
      err().println(messageOf(stopped));
    } finally {
      SurefireXml.write(xml, suite(), cases);
      if (Files.isDirectory(settings.output())) {
        Publisher.afterRunOrSay(settings, out);
      }
    }
    boolean unjudged = cases.stream().anyMatch(each -> each.ending() == SurefireXml.Ending.ERROR);
    return missed ? Main.FINDING : unjudged ? Main.NO_VERDICT : Main.FINE;
  }

  /** An error of the run as a whole. */
  private SurefireXml.Case error(String message) {
    return new SurefireXml.Case(suite(), 0, SurefireXml.Ending.ERROR, message, "");
  }

  private static String messageOf(Throwable failure) {
    return YamlSuite.inItsTerms(requireNonNullElse(failure.getMessage(), failure.toString()));
  }

  private void runAll(List<YamlTest> all, Progress out) {
    // All are validated first, so that a mistake in the last does not show only after an hour.
    Map<YamlTest, TestDefinition> defined = new LinkedHashMap<>();

    selected(all).forEach(test -> defined.put(test, define(test)));
    try (SharingGroup group = new SharingGroup(suite(), all.stream().map(this::request).toList())) {
      defined.forEach(
          (test, definition) ->
              run(
                  test,
                  definition,
                  test.declared().has(SharedServer.class) ? group.sharingFor(definition) : null,
                  out));
    }
  }

  private List<YamlTest> selected(List<YamlTest> all) {
    List<String> names = all.stream().map(YamlTest::name).distinct().toList();
    only.forEach(
        name ->
            Require.that(
                names.contains(name),
                file + " has no test " + name + ". It has " + String.join(", ", names) + "."));
    String invocation = parameter(Settings.INVOCATION).orElse("").strip();
    List<YamlTest> chosen =
        all.stream()
            .filter(test -> only.isEmpty() || only.contains(test.name()))
            .filter(test -> invocation.isEmpty() || test.invocation().equals(invocation))
            .toList();
    Require.that(
        !chosen.isEmpty(),
        "No matrix has a cell "
            + invocation
            + ". Give "
            + Settings.INVOCATION
            + " its number, counting from 1.");
    return chosen;
  }

  private TestDefinition define(YamlTest test) {
    try {
      return request(test).define(false);
    } catch (TokenbandException wrong) {
      throw new TokenbandException(
          test.place() + ": In " + test.name() + ": " + messageOf(wrong), wrong);
    }
  }

  private void run(
      YamlTest test, TestDefinition definition, @Nullable ServerSharing sharing, Progress out) {
    long started = System.nanoTime();
    List<String> printed = new CopyOnWriteArrayList<>();
    Progress both =
        line -> {
          String shown = YamlSuite.inItsTerms(line);
          out.say(shown);
          printed.add(shown);
        };
    TestResult result = Runner.run(definition, sharing, both, new TestParameters(), () -> {});
    Throwable failure = result.failure();
    String message = failure == null ? "" : messageOf(failure);
    if (failure != null) {
      out.say(message);
    }
    missed |= result.missed();
    cases.add(
        new SurefireXml.Case(
            definition.plan().secrets().mask(test.displayName()),
            Numbers.secondsSince(started),
            endingOf(failure, definition.plan().settings()),
            message,
            String.join("\n", printed)));
  }

  private static SurefireXml.Ending endingOf(@Nullable Throwable failure, Settings settings) {
    if (failure instanceof VoidException && settings.skipVoid()) {
      return SurefireXml.Ending.SKIPPED;
    }
    if (failure instanceof AssertionError) {
      return SurefireXml.Ending.FAILURE;
    }
    return failure == null ? SurefireXml.Ending.PASS : SurefireXml.Ending.ERROR;
  }

  private TestRequest request(YamlTest test) {
    return new TestRequest(
        test.declared(),
        givenSettings(),
        this::parameter,
        (output, used, secrets) ->
            new TestIdentity(
                    suite() + "#" + test.name(),
                    test.invocation(),
                    folderOf(output, test),
                    repeatCommand(test, secrets))
                .shownAs(test.rowName(), test.arguments(), secrets));
  }

  private Path folderOf(Path output, YamlTest test) {
    return output
        .resolve(TestFolders.safeName(suite()))
        .resolve(TestFolders.safeName(test.name()))
        .resolve(test.invocation());
  }

  private String repeatCommand(YamlTest test, Secrets secrets) {
    Map<String, String> repeated = givenSettings();
    repeated.putAll(readParameters);
    if (!test.invocation().isEmpty()) {
      repeated.put(Settings.INVOCATION, test.invocation());
    }
    return RepeatCommand.of(Main.command("run", file, "--test", test.name()), repeated, secrets);
  }

  /** The file's name stands where a class's would. */
  private String suite() {
    return FilenameUtils.getBaseName(file);
  }

  /** A -D option counts before -jar too, where it is a system property. */
  private Optional<String> parameter(String key) {
    Optional<String> value =
        Optional.ofNullable(parameters.getOrDefault(key, System.getProperty(key)));
    value.ifPresent(found -> readParameters.put(key, found));
    return value;
  }

  private Map<String, String> givenSettings() {
    Map<String, String> settings = new TreeMap<>(new CallingTest.Program().settings());
    settings.putAll(parameters);
    settings.keySet().removeIf(key -> !key.toLowerCase(Locale.ROOT).startsWith(Settings.PREFIX));
    return settings;
  }
}
