package dev.tokenband.internal.frontend.cli;

import static java.util.Objects.requireNonNull;

import dev.tokenband.internal.core.judge.CauseText;
import dev.tokenband.internal.core.judge.ChangeText;
import dev.tokenband.internal.core.plan.Require;
import dev.tokenband.internal.core.plan.Settings;
import dev.tokenband.internal.core.result.CauseRecord;
import dev.tokenband.internal.core.result.Comparison;
import dev.tokenband.internal.core.result.TestReceipt;
import dev.tokenband.internal.results.report.Publisher;
import dev.tokenband.internal.results.report.UpstreamReport;
import dev.tokenband.internal.run.Runner;
import dev.tokenband.internal.run.TestResult;
import dev.tokenband.internal.run.cause.BuildLine;
import dev.tokenband.internal.run.cause.Variant;
import dev.tokenband.internal.run.check.TestDefinition;
import dev.tokenband.internal.server.ServerPool;
import dev.tokenband.internal.server.llama.install.SearchedReleases;
import dev.tokenband.internal.support.Console;
import dev.tokenband.internal.support.Disk;
import dev.tokenband.internal.support.Json;
import dev.tokenband.internal.support.Numbers;
import dev.tokenband.internal.support.Progress;
import dev.tokenband.internal.support.TokenbandException;
import dev.tokenband.internal.support.UserPaths;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "bisect",
    description = "Find the first bad build, and then the setting that makes it so.",
    sortOptions = false,
    footer = {"", "Exit codes: 0 found, 125 no verdict or the ends do not differ. 2 is wrong use."})
final class BisectCommand extends Subcommand {
  private static final String NAME = "bisect";

  @Mixin private NamedBuilds named = new NamedBuilds();
  @Mixin private CheckOptions options = new CheckOptions();

  @Option(
      names = "--cache-limit",
      paramLabel = "GB",
      description = "The room for releases that searches install (default: ${DEFAULT-VALUE}).")
  private double cacheLimit = 10;

  @Option(
      names = "--json",
      description = "Print the result as JSON, and all else to standard error.")
  private boolean json;

  /** What {@code --json} prints. The first two are those of the step that explains most. */
  private record Answer(
      @Nullable String lastGood,
      @Nullable String firstBad,
      List<String> causes,
      @Nullable CauseRecord search) {}

  @Override
  public Integer call() {
    Require.that(
        cacheLimit >= 0,
        "--cache-limit is " + Numbers.plain(cacheLimit) + ". Give gigabytes, such as 10.");
    Progress console = (json ? err() : out())::println;
    options.withdrawResultOf(NAME);
    List<String> builds = named.list(options.settings());
    TestDefinition test = define(builds);
    try (Console installs = Console.over(console, test.plan().settings().verbose());
        ServerPool pool = test.openPool(installs)) {
      pool.prepare(test.plan().server());
      test.checks().forEach(check -> check.prepare(pool));
    }
    TestResult result = Runner.run(test, console);
    CauseRecord found = result.receipt().cause();
    CauseRecord.Culprit main = found == null ? null : found.main().orElse(null);
    Publisher.afterRunOrSay(test.plan().settings(), console);
    Throwable failure = result.failure();
    if (failure == null) {
      err().println(endsDoNotDiffer(result.receipt(), builds));
    } else if (found != null && main != null && failure instanceof AssertionError) {
      Path report = test.plan().file(UpstreamReport.FILE_NAME);
      Disk.replace(report, UpstreamReport.of(result.receipt(), found, named::isRelease));
      console.say("A report to send upstream: " + UserPaths.shown(report));
      console.say(String.valueOf(failure.getMessage()));
    } else if (failure instanceof AssertionError || failure instanceof TokenbandException) {
      err().println(failure.getMessage());
    } else {
      failure.printStackTrace(err());
    }
    if (json) {
      out().print(Json.pretty(answer(found, main)));
      out().flush();
    }
    return main != null && failure instanceof AssertionError ? Main.FINE : Main.NO_VERDICT;
  }

  private TestDefinition define(List<String> builds) {
    String good = builds.get(0);
    String bad = builds.get(builds.size() - 1);
    List<String> typed = commandLine().getParseResult().originalArgs();
    Settings settings = options.settings();
    SearchedReleases cache =
        new SearchedReleases(
            settings.cache(),
            settings.offline(),
            (long) (cacheLimit * 1e9),
            Stream.of(good, bad).filter(named::isRelease).toList());
    BuildLine line =
        new BuildLine(
            builds.stream()
                .map(
                    build ->
                        new Variant(
                            build,
                            options
                                .define(NAME, named.pair(build, good), true, BuildLine.NONE, typed)
                                .plan()
                                .server()))
                .toList(),
            (build, progress) -> {
              if (named.isRelease(build)) {
                cache.fetch(build, progress);
              }
            });
    return options.define(NAME, named.pair(bad, good), true, line, typed);
  }

  private static String endsDoNotDiffer(TestReceipt receipt, List<String> builds) {
    Comparison comparison = requireNonNull(receipt.comparison());
    String good = builds.get(0);
    String bad = builds.get(builds.size() - 1);
    return comparison.changes().stream()
            .anyMatch(change -> change.high() < 0 && change.slowdown() <= -comparison.detect())
        ? "No culprit: %s is no worse than %s, and in part better. If the ends are in the wrong order, swap them."
            .formatted(bad, good)
        : "No culprit: %s is not %s worse than %s in this work. Try --checkup, the --context or --metrics at which you saw the loss, or a lower --detect."
            .formatted(bad, ChangeText.limit(comparison.detect()), good);
  }

  private static Answer answer(@Nullable CauseRecord found, CauseRecord.@Nullable Culprit main) {
    return found == null || main == null
        ? new Answer(null, null, List.of(), found)
        : new Answer(
            main.lastGood(),
            main.firstBad(),
            found.culprits().stream()
                .flatMap(culprit -> CauseText.causes(culprit).stream())
                .toList(),
            found);
  }
}
